#!/usr/bin/env bash
# Black and White against another build of Gridwright. Both run at once, a core each, and `run`
# judges every answer and its time. The exit status is 1 if any answer was invalid or late.
#
#   [OWN=BINARY] [KEEP=DIR] benches/versus.sh OTHER_BINARY [SET ...]
#
# OWN stands in for a release build of this checkout. KEEP is a folder that keeps the runs.
#
#   set        boards                                                        minutes
#   contest    seeds 1-100 for 10 s                                          17
#   short      seeds 1-100 for 100 ms, and for 1 s                           2
#   long       seeds 1-30 for 60 s                                           30
#   threads    seeds 1-30: our two threads for 10 s, our one for 20 s        10
#   drawn      eight styles at three sides, for 5 s                          2
#   spread     the same boards: our worst of five seeds against our best     5
#   noise      six densities at sides 60 and 200, for 10 s                   2
#   noise-512  six densities at side 512, for 10 s                           1
#   large      the contest's procedure at side 320, seeds 1-16, for 10 s     3
#
# A ratio is the geometric mean of our shifts over the other's, and is printed as its set ends.
# A set may also be a folder of boards, which get 10 s. The default is every named set.
set -euo pipefail
other=$(realpath "${1:?give the other binary}")
shift
sets=()
for set; do sets+=("$([[ -d $set ]] && realpath "$set" || echo "$set")"); done
((${#sets[@]})) || sets=(contest short long threads drawn spread noise noise-512 large)
keep=${KEEP:+$(realpath -m "$KEEP")}
if [[ -n ${OWN:-} ]]; then
  own=$(realpath "$OWN")
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch"
else
  source "$(dirname "$0")/scratch.sh"
  own=$project/target/release/gridwright
fi
runs=${keep:-runs}
status=0

# measure RUN BINARY TIME THREADS JOBS BOARDS [SEED]
measure() {
  local log
  log=$("$own" run black-white --inputs "$6" --time "$3" --jobs "$5" --out "$runs/$1" \
    -- "$2" solve black-white --time "$3" --threads "$4" --seed "${7:-0}" 2>&1) || echo "$log" >&2
}

# results RUN...: lines of a run, a board, a verdict, a score and the shifts.
results() {
  (cd "$runs" && "$own" report "$@" --csv) | awk -F, -v OFS='\t' '
    NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
    { print $at["run"], $at["case"], $at["verdict"], $at["score"], $at["cost"] }'
}

# compare RUN OTHER_RUN: the geometric mean of the ratio of shifts, and each board if they are few.
compare() {
  results "$2" "$1" | awk -F'\t' -v own="$1" -v other="$2" '
    { cases[$1]++; scores[$1] += $4 }
    $3 != "accepted" { failed[$1]++; next }
    $1 == other { theirs[$2] = $5; next }
    $2 in theirs {
      ratio = $5 == theirs[$2] ? 1 : $5 / theirs[$2]
      boards++; logs += log(ratio); squares += log(ratio) ^ 2
      if (ratio > worst) worst = ratio
      each = each sprintf("  %s: %d against %d\n", $2, $5, theirs[$2])
    }
    END {
      if (boards < 2) { print own ": fewer than two boards were won by both"; exit 1 }
      mean = logs / boards
      variance = (squares - boards * mean ^ 2) / (boards - 1)
      printf "%s against %s: x %.3f (standard error %.3f) over %d boards, at worst x %.2f\n", own, other,
        exp(mean), exp(mean) * sqrt((variance > 0 ? variance : 0) / boards), boards, worst
      printf "  mean score %.3f against %.3f; valid and on time: %d of %d against %d of %d\n%s\n",
        scores[own] / cases[own], scores[other] / cases[other], cases[own] - failed[own], cases[own],
        cases[other] - failed[other], cases[other], boards < 30 ? each : ""
      exit failed[own] + failed[other] > 0
    }' || status=1
}

# spread RUN...: on each board, the most shifts of any of the runs against the fewest.
spread() {
  results "$@" | awk -F'\t' '
    { cases++ }
    $3 != "accepted" { failed++; next }
    !($2 in least) { boards[++count] = $2; least[$2] = most[$2] = $5 }
    { if ($5 < least[$2]) least[$2] = $5; if ($5 > most[$2]) most[$2] = $5 }
    END {
      for (i = 1; i <= count; i++) {
        board = boards[i]
        ratio = most[board] == least[board] ? 1 : most[board] / least[board]
        within += ratio <= 1.25
        if (ratio > worst) worst = ratio
        each = each sprintf("  %s: %d to %d, x %.2f\n", board, least[board], most[board], ratio)
      }
      printf "spread: within x 1.25 on %d of %d boards, at worst x %.2f\n", within, count, worst
      printf "  valid and on time: %d of %d\n%s\n", cases - failed, cases, each
      exit failed > 0
    }' || status=1
}

# race NAME TIME BOARDS
race() {
  measure "$1-other" "$other" "$2" 1 1 "$3" &
  measure "$1" "$own" "$2" 1 1 "$3"
  wait
  compare "$1" "$1-other"
}

# seeded LAST [FLAG...]: makes the boards of seeds 1 to LAST, and prints their folder.
seeded() {
  local folder
  folder=$(mktemp -d -p .)
  "$own" gen black-white --seeds "1-$1" "${@:2}" --dir "$folder" >/dev/null
  echo "$folder"
}

# board FOLDER NAME FLAG...
board() {
  mkdir -p "$1"
  "$own" gen black-white "${@:3}" --seed $((++seed)) >"$1/$2.txt"
}

draw() {
  for style in stripes diagonals rings discs blocks lattice lettering maze; do
    for side in 30 90 200; do
      board drawn "$style-$side" --style $style --size $side
    done
  done
}

for set in "${sets[@]}"; do
  seed=0
  case $set in
  contest) race contest 10s "$(seeded 100)" ;;
  short) for time in 100ms 1s; do race "short-$time" $time "$(seeded 100)"; done ;;
  long) race long 60s "$(seeded 30)" ;;
  threads)
    boards=$(seeded 30)
    measure one-thread "$own" 20s 1 2 "$boards"
    measure two-threads "$own" 10s 2 1 "$boards"
    compare two-threads one-thread
    ;;
  drawn) draw && race drawn 5s drawn ;;
  spread)
    draw
    for seed in 1 2 3 4 5; do measure "spread-$seed" "$own" 5s 1 2 drawn $seed; done
    spread spread-{1..5}
    ;;
  noise | noise-512)
    for side in $([[ $set == noise ]] && echo 60 200 || echo 512); do
      for percent in 02 10 20 30 40 50; do
        board "$set" "$side-$percent" --style noise --size "$side" --density 0.$percent
      done
    done
    race "$set" 10s "$set"
    ;;
  large) race large 10s "$(seeded 16 --size 320)" ;;
  *) race "$(basename "$set")" 10s "$set" ;;
  esac
done
exit $status
