#!/usr/bin/env bash
# What the runner adds to a case, beside pahcer: the same 500 inputs, `cat` as the solver and
# `grep` as the scorer. It needs hyperfine, and pahcer on the path or in PAHCER.
source "$(dirname "$0")/scratch.sh"
pahcer=${PAHCER:-pahcer}
cases=500
cat=$(command -v cat)
grep=$(command -v grep)

mkdir in
for ((seed = 0; seed < cases; seed++)); do
  printf -v name %04d $seed
  echo "Score = $((seed + 1))" >"in/$name.txt"
done
cat >problem.toml <<END
objective = "max"
score = ["$grep", "Score", "{output}"]
END
cat >bare.sh <<END
mkdir out
for input in in/*; do $cat <\$input >out/\${input#in/}; $grep Score out/\${input#in/}; done
END

# pahcer_settings JOBS
pahcer_settings() {
  cat <<END
[general]
version = "$("$pahcer" --version | cut -d' ' -f2)"
[problem]
problem_name = "trivial"
objective = "Max"
score_regex = '(?m)^\s*Score\s*=\s*(?P<score>\d+)\s*$'
[test]
start_seed = 0
end_seed = $cases
threads = $1
out_dir = "./pahcer"
compile_steps = []
[[test.test_steps]]
program = "$cat"
args = []
stdin = "./in/{SEED04}.txt"
stdout = "./out/{SEED04}.txt"
stderr = "./err/{SEED04}.txt"
measure_time = true
[[test.test_steps]]
program = "$grep"
args = ["Score", "./out/{SEED04}.txt"]
measure_time = false
END
}

# row NAME JOBS COMMAND
row() {
  hyperfine -N --runs 5 --prepare 'rm -rf runs pahcer out err' --export-csv times.csv "$3" >/dev/null 2>&1
  awk -F, -v name="$1" -v jobs="$2" -v cases=$cases 'NR == 2 { ms = 1000 / cases
    printf "| %s | %s | %.2f | %.2f to %.2f | %.2f |\n", name, jobs, $4 * ms, $7 * ms, $8 * ms, ($5 + $6) * ms }' times.csv
}

echo "| runner | jobs | ms a case, median of 5 | range | CPU ms a case, mean |"
echo "| --- | --- | --- | --- | --- |"
row "a shell loop" 1 "sh bare.sh"
for jobs in 1 2; do
  pahcer_settings $jobs >pahcer_config.toml
  row pahcer $jobs "$pahcer run"
  grep -q "\"total_score\": $((cases * (cases + 1) / 2))" pahcer/json/*.json
  row gridwright $jobs "gridwright run problem.toml --inputs in --jobs $jobs -- $cat"
  (($(grep -c '"accepted"' runs/*/results.jsonl) == cases))
done
