#!/usr/bin/env bash
# Black and White against another build of Gridwright. Both run at once, a core each, and `run`
# judges every answer and its time.
#
#   [KEEP=DIR] benches/versus.sh OTHER_BINARY [SET ...]
#
# A set is contest, quick, drawn, noise, noise-512, large, threads, or a folder of boards. All the
# named ones take about 35 minutes. KEEP is a folder that keeps the runs.
other=$(realpath "$1")
shift
sets=()
for set; do sets+=("$([[ -d $set ]] && realpath "$set" || echo "$set")"); done
((${#sets[@]})) || sets=(contest quick drawn noise noise-512 large threads)
keep=${KEEP:+$(realpath -m "$KEEP")}
source "$(dirname "$0")/scratch.sh"
runs=${keep:-runs}

# measure RUN BINARY TIME THREADS JOBS BOARDS
measure() {
  gridwright run black-white --inputs "$6" --time "$3" --jobs "$5" --out "$runs/$1" \
    -- "$2" solve black-white --time "$3" --threads "$4" 2>&1 | sed "s|^|$1: |" | grep ' cases\?: '
}

# compare RUN OTHER_RUN: the ratio of shifts, and those of each board if they are few.
compare() {
  (cd "$runs" && gridwright report "$2" "$1" --csv) | awk -F, -v own="$1" '
    NR == 1 || $6 == "" { next }
    $1 != own { theirs[$2] = $6; next }
    $2 in theirs {
      ratio = $6 == theirs[$2] ? 1 : $6 / theirs[$2]
      boards++; logs += log(ratio); squares += log(ratio) ^ 2
      if (ratio > worst) worst = ratio
      each = each sprintf("  %s: %d against %d\n", $2, $6, theirs[$2])
    }
    END {
      mean = logs / boards
      printf "%s%s: x %.3f (standard error %.3f), at worst x %.2f\n\n", boards < 50 ? each : "",
        own, exp(mean), exp(mean) * sqrt((squares / boards - mean ^ 2) / boards), worst
    }'
}

# race NAME TIME BOARDS
race() {
  measure "$1-other" "$other" "$2" 1 1 "$3" &
  measure "$1" gridwright "$2" 1 1 "$3"
  wait
  compare "$1" "$1-other"
}

# board FOLDER NAME FLAG...
board() {
  mkdir -p "$1"
  gridwright gen black-white "${@:3}" >"$1/$2.txt"
}

gridwright gen black-white --seeds 1-100 --dir contest >/dev/null
for set in "${sets[@]}"; do
  seed=0
  case $set in
  contest) race contest 10s contest ;;
  quick)
    measure quick-other "$other" 3s 1 2 contest
    measure quick gridwright 1s 1 2 contest
    compare quick quick-other
    ;;
  threads)
    measure two-seconds gridwright 2s 1 2 contest
    measure two-threads gridwright 1s 2 1 contest
    compare two-threads two-seconds
    ;;
  drawn)
    for style in stripes diagonals rings discs blocks lattice lettering maze; do
      for side in 30 90 200; do
        board drawn "$style-$side" --style $style --size $side --seed $((++seed))
      done
    done
    race drawn 5s drawn
    ;;
  noise | noise-512)
    for side in $([[ $set == noise ]] && echo 60 200 || echo 512); do
      for percent in 02 10 20 30 40 50; do
        board "$set" "$side-$percent" --style noise --size "$side" --density 0.$percent --seed $((++seed))
      done
    done
    race "$set" 10s "$set"
    ;;
  large)
    gridwright gen black-white --size 320 --seeds 1-8 --dir large >/dev/null
    race large 10s large
    ;;
  *) race "$(basename "$set")" 10s "$set" ;;
  esac
done
