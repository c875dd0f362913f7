#!/usr/bin/env bash
# Measures the time that freezing a project takes, and the disk space of ten runs of 100 cases.
#
#   benches/store.sh [PROBLEM_FILE SOLVER...]
#
# Give absolute paths. Without a problem file, only freezing is measured.
source "$(dirname "$0")/scratch.sh"

# Prints the median time of 21 runs of one trivial case, in a project that has this many source files
# of 8 KB, and this many files of data of 31 KB.
run_ms() {
  mkdir "project-$1-$2" && cd "project-$1-$2"
  for ((file = 0; file < $1; file++)); do
    mkdir -p "src/$((file / 25))"
    seq -f "int value_${file}_%g = 0;" 340 >"src/$((file / 25))/$file.cpp"
  done
  for ((folder = 0; folder < $2 / 95; folder++)); do
    mkdir -p "data/$folder"
    head -c $((95 * 31200)) /dev/urandom | split -b 31200 - "data/$folder/"
  done
  printf 'objective = "max"\ngenerate = ["echo", "Score = 1"]\nscore = ["cat", "{output}"]\n' >problem.toml
  gridwright run problem.toml --seeds 1 -- cat &>/dev/null
  (($(find runs/*/source -type f | wc -l) >= $1))
  TIMEFORMAT=%R
  for _ in {1..21}; do
    { time gridwright run problem.toml --seeds 1 -- cat &>/dev/null; } 2>&1
  done | sort -n | awk 'NR == 11 { print $1 * 1000 }'
}
echo "A run of one case takes $(run_ms 0 0) ms in an empty project, $(run_ms 500 0) ms with 500 files,"
echo "and $(run_ms 500 9500) ms with 10,000 files of 300 MB."

(($#)) || exit 0
rm -r "$XDG_CACHE_HOME"
mkdir disk && cd disk
for _ in {1..10}; do gridwright run "$1" --seeds 0-99 -- "${@:2}" &>/dev/null; done
echo "Ten runs of 100 cases take $(du -sk runs | cut -f1) KB, and $(du -sk "$XDG_CACHE_HOME" | cut -f1) KB in the cache."
gridwright history prune runs --keep 0
du -sk runs/* | sed 's/\t/ KB in /'
