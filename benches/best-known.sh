#!/usr/bin/env bash
# Puts the shorter answers of recorded Black and White runs into the best-known table. A case counts
# if its input is the board of one of the seeds 1-100, and the judge accepts its answer.
#
#   [OWN=BINARY] benches/best-known.sh RUN ...
#
# OWN stands in for a release build of this checkout. For new long runs:
#
#   gridwright run black-white --seeds 1-100 --time 60s --out runs/long && benches/best-known.sh runs/long
set -euo pipefail
project=$(realpath "$(dirname "$0")/..")
table=$project/puzzles/src/black_white/best_known.txt
: "${1:?give the folder of a run}"
[[ -n ${OWN:-} ]] || cargo build --release --locked --quiet --manifest-path "$project/Cargo.toml"
own=${OWN:-$project/target/release/gridwright}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

inputs=$(for run; do find "$run/cases" -name '*.in' -exec sha1sum {} + || exit; done)
while read -r seed count shifts; do
  "$own" gen black-white --seed "$seed" >"$scratch/board"
  read -r side <"$scratch/board"
  read -r sum _ < <(sha1sum "$scratch/board")
  while read -r _ input; do
    answer=${input%.in}.out
    "$own" check black-white "$scratch/board" "$answer" </dev/null >/dev/null 2>&1 || continue
    read -r length <"$answer"
    ((length < count)) || continue
    echo "seed $seed: from $count to $length shifts" >&2
    count=$length
    # An answer names the place outside the board where the hand's tile goes in.
    shifts=$(awk -v side="$side" -v count="$count" 'NR > 1 && NR <= count + 1 {
      print $2 == -1 ? "R" $1 : $2 == side ? "L" $1 : $1 == -1 ? "D" $2 : "U" $2
    }' "$answer" | paste -sd ' ')
  done < <(grep "^$sum" <<<"$inputs")
  echo "$seed $count $shifts"
done <"$table" >"$scratch/table"
cp "$scratch/table" "$table"
