#!/usr/bin/env bash
# The Black and White score, as a use of `run` and `report`.
#
#   benches/score.sh [TIME [THREADS [SEEDS [RIVAL.tsv]]]]
#
# RIVAL.tsv has a heading and then lines of a seed, a size and another solver's shifts.
set -euo pipefail
cd "$(dirname "$0")/.."
time=${1:-10s} threads=${2:-1} seeds=${3:-1-100} rival=${4:-}
out=runs/score-$time-$threads-$seeds

cargo build --release --locked --quiet
target/release/gridwright run black-white --seeds "$seeds" --time "$time" --threads "$threads" --memory 256MB --out "$out"
target/release/gridwright report "$out"

if [[ -n $rival ]]; then
  sed -E 's/.*"case":"0*([0-9]+)".*"cost":([0-9]+|null).*/\1 \2/' "$out/results.jsonl" | awk '
    NR == FNR { theirs[$1] = $3; next }
    $1 in theirs && $2 != "null" { boards++; logs += log($2 / theirs[$1]); longer += $2 > theirs[$1] }
    END { printf "\n%.3f of the rival'\''s shifts over %d boards, and more on %d\n", exp(logs / boards), boards, longer }
  ' "$rival" -
fi
