#!/usr/bin/env bash
# Measures the time that a snapshot takes, and the disk space of ten runs of 100 cases.
#
#   benches/store.sh [PROBLEM_FILE SOLVER...]
#
# Give absolute paths. Without a problem file, only the snapshot is measured.
source "$(dirname "$0")/scratch.sh"

# Prints the median time of 21 runs of one trivial case, in a project of this many files of 8 KB.
run_ms() {
  mkdir "project-$1" && cd "project-$1"
  for ((file = 0; file < $1; file++)); do
    mkdir -p "src/$((file / 25))"
    seq -f "int value_${file}_%g = 0;" 340 >"src/$((file / 25))/$file.cpp"
  done
  printf 'objective = "max"\ngenerate = ["echo", "Score = 1"]\nscore = ["cat", "{output}"]\n' >problem.toml
  gridwright run problem.toml --seeds 1 -- cat &>/dev/null
  (($(find runs/*/source -type f | wc -l) >= $1))
  TIMEFORMAT=%R
  for _ in {1..21}; do
    { time gridwright run problem.toml --seeds 1 -- cat &>/dev/null; } 2>&1
  done | sort -n | awk 'NR == 11 { print $1 * 1000 }'
}
echo "A run of one case takes $(run_ms 0) ms in an empty project, and $(run_ms 500) ms with 500 files."

(($#)) || exit 0
mkdir disk && cd disk
for _ in {1..10}; do gridwright run "$1" --seeds 0-99 -- "${@:2}" &>/dev/null; done
echo "Ten runs of 100 cases take $(du -sk runs | cut -f1) KB."
gridwright history prune runs --keep 0
du -sk runs/* | sed 's/\t/ KB in /'
