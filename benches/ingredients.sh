#!/usr/bin/env bash
# What each ingredient of the Black and White search is worth: a run with it switched off, paired
# with a run of the whole search. Give settings of your own to try those instead.
#
#   [TIME=300ms] [SEEDS=101-160] benches/ingredients.sh ["name=value ..." ...]
set -euo pipefail
cd "$(dirname "$0")/.."
settings=("$@")
if ((${#settings[@]} == 0)); then
  settings=(
    "open_price=1.5 turn_price=2"
    "open_pull=0.001 turn_pull=0.001"
    "pull_penalty=0"
    "price_penalty=0"
    "first_return=2"
    "undone_share=0"
    "final_caution=1"
    "urgency=0"
  )
fi
cargo build --release --locked --quiet --features tuning --target-dir target/tuning
gridwright=$PWD/target/tuning/release/gridwright
runs=$(mktemp -d)
trap 'rm -rf "$runs"' EXIT

measure() {
  GRIDWRIGHT_TUNING=$2 "$gridwright" run black-white --seeds "${SEEDS:-101-160}" --time 1m --out "$runs/$1" \
    -- "$gridwright" solve black-white --threads 1 --time "${TIME:-300ms}" >/dev/null 2>&1
}
measure whole ""
for index in "${!settings[@]}"; do
  measure "$index" "${settings[index]}"
  echo "${settings[index]}:$("$gridwright" report "$runs/whole" "$runs/$index" | grep '^  shifts x')"
done
