# Sourced by benchmarks: puts a release build, or else GRIDWRIGHT, on the path, and enters a scratch folder.
set -euo pipefail
cd "$(dirname "$0")/.."
project=$PWD
[[ ${GRIDWRIGHT:-} ]] || cargo build --release --locked --quiet
PATH=$(dirname "${GRIDWRIGHT:-$project/target/release/gridwright}"):$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME=$scratch/.cache
cd "$scratch"
