#!/usr/bin/env bash
# Tests that need more than Rust: GNU parallel, Java, Python, and tmux as a real terminal.
set -euo pipefail
gridwright=${GRIDWRIGHT:?name the binary to test}
scratch=$(mktemp -d)
terminal() { tmux -S "$scratch/tmux" "$@"; }
trap 'terminal kill-server 2>/dev/null; rm -rf "$scratch"' EXIT
cd "$scratch"

# expect TEXT COMMAND...
expect() {
  local output
  output=$("${@:2}")
  [[ $output == *"$1"* ]] || { echo "FAILED: no '$1' in: $output"; exit 1; }
  echo "ok: $1"
}

expect_on_screen() {
  for _ in $(seq 300); do
    [[ $(terminal capture-pane -p) == *"$1"* ]] && break
    sleep 0.1
  done
  expect "$1" terminal capture-pane -p
}

parallel --will-cite "$gridwright" run centipedes --seeds 1-30 --out shards --shard {}/4 ::: 1 2 3 4 >/dev/null
expect 30/30 "$gridwright" report shards

# With a rose on every cell, the answer is the distance to the edge.
cat >solver.py <<'PYTHON'
import sys
for word in sys.stdin.read().split():
    if word.isdigit() and word != "0":
        print(f"At most {int(word) // 2} rose(s) trampled.")
PYTHON
cat >Main.java <<'JAVA'
public class Main {
    public static void main(String[] arguments) {
        java.util.Scanner input = new java.util.Scanner(System.in);
        for (int side; (side = input.nextInt()) > 0; ) {
            for (int row = 0; row < side; row++) input.next();
            System.out.println("At most " + side / 2 + " rose(s) trampled.");
        }
    }
}
JAVA
full=(run roses --seeds 1-2 --density 1 --time 60s --memory 512MB)
expect "2 accepted" "$gridwright" "${full[@]}" --out python -- python3 solver.py
expect "2 accepted" "$gridwright" "${full[@]}" --out java -- java Main.java

printf '2\nR 3 5 5\nL 2 20 5\n' >set
terminal new-session -d -x 100 -y 40 "
  before=\$(stty -g); '$gridwright' view centipedes set --step 0
  [ \$(stty -g) = \$before ] && echo restored
  '$gridwright' gen black-white --seed 3 | '$gridwright' solve black-white --time 1h >/dev/null; sleep 60"
expect_on_screen "Turn 0 of"
terminal send-keys Right Right
expect_on_screen "Turn 2 of"
terminal send-keys Space
expect_on_screen "1 site"
terminal send-keys C-c
expect_on_screen restored
expect_on_screen "best: "
