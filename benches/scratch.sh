# Sourced by benchmarks: puts a release build on the path, and enters a scratch folder.
set -euo pipefail
cd "$(dirname "$0")/.."
project=$PWD
cargo build --release --locked --quiet
PATH=$project/target/release:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
