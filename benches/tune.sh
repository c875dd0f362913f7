#!/usr/bin/env bash
# `tune` beside Optuna and several Rust crates, its false gains and splits, and its own time.
# It takes about an hour of CPU time.
# Usage: benches/tune.sh [--only PART] [--cases N] [--repeats N] [--record ABSOLUTE_PATH]
source "$(dirname "$0")/scratch.sh"
python3 -m venv venv
venv/bin/pip install --quiet optuna==5.1.0 scipy
rustc -O --edition 2024 "$project/benches/tune/annealer.rs"
cargo build --release --locked --quiet --manifest-path "$project/benches/tune/crates/Cargo.toml" --target-dir build
cp build/release/crates .
venv/bin/python -B "$project/benches/tune/compare.py" "$@"
