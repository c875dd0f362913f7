#!/usr/bin/env bash
# What the runner adds to a case, beside pahcer: the same 500 inputs, `cat` as the solver and
# `grep` as the scorer. It needs pahcer on the path or in PAHCER.
source "$(dirname "$0")/scratch.sh"
pahcer=${PAHCER:-pahcer}
cases=500
rounds=15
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

# measure NAME COMMAND...
# Each starts in a new folder. Nothing is deleted meanwhile, since that slows the files made next.
measure() {
  cd "$(mktemp -d "$scratch/try.XXXXXX")"
  ln -s ../in in
  pahcer_settings "$jobs" >pahcer_config.toml
  TIMEFORMAT='%R %U %S'
  { time "${@:2}" >/dev/null 2>&1; } 2>>"$scratch/$1.$jobs"
}

# row NAME
row() {
  sort -n "$scratch/$1.$jobs" | awk -v name="$1" -v jobs="$jobs" -v cases=$cases '
    { ms = 1000 / cases; wall[NR] = $1 * ms; cpu += ($2 + $3) * ms }
    END { printf "| %s | %s | %.2f | %.2f to %.2f | %.2f |\n", name, jobs, wall[(NR + 1) / 2], wall[1], wall[NR], cpu / NR }'
}

echo "| runner | jobs | ms a case, median of $rounds | range | CPU ms a case, mean |"
echo "| --- | --- | --- | --- | --- |"
for jobs in 1 2; do
  # They take turns, so that a change in the machine's speed falls on all alike.
  for ((round = 0; round < rounds; round++)); do
    ((jobs > 1)) || measure "a shell loop" sh ../bare.sh
    measure pahcer "$pahcer" run
    grep -q "\"total_score\": $((cases * (cases + 1) / 2))" pahcer/json/*.json
    measure gridwright gridwright run ../problem.toml --inputs in --jobs $jobs -- "$cat"
    (($(grep -c '"accepted"' runs/*/results.jsonl) == cases))
  done
  ((jobs > 1)) || row "a shell loop"
  row pahcer
  row gridwright
done
