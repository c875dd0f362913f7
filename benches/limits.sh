#!/usr/bin/env bash
# Every command at each puzzle's limits, with its memory capped at 1 GB. It needs Linux and GNU time,
# and fails if any command does not end as it should.
#   limits.sh [PATTERN]   only the rows whose command matches, such as 'view.*gif'
source "$(dirname "$0")/scratch.sh"
pattern=${1:-}
ulimit -d $((1 << 20))
failures=0

# Prints a row of the table: measure EXIT_CODE ARGUMENTS... The output is what is written to
# standard output and to a file named view.*.
measure() {
  [[ ${*:2} =~ $pattern ]] || return 0
  local code=0 bytes
  command time --quiet -f '%e %U %S %M' -o usage gridwright "${@:2}" >view.out 2>errors || code=$?
  bytes=$(cat view.* | wc -c)
  rm view.*
  awk -v command="${*:2}" -v bytes="$bytes" -v code="$code" \
    '{ printf "| `%s` | %d | %.2f | %.2f | %.0f | %.1f |\n", command, code, $1, $2 + $3, $4 / 1024, bytes / 1e6 }' usage
  if ((code != $1)); then
    echo "expected exit code $1: $(head -c 300 errors)" >&2
    failures=$((failures + 1))
  fi
}

mkdir boards gardens sets
awk 'BEGIN { srand(1); print 512
  for (r = 0; r < 512; r++) { for (c = 0; c < 512; c++) printf "%s", rand() < 0.5 ? "X" : "."; print "" } }' >boards/noise
awk 'BEGIN { srand(1); print 1000000
  for (i = 0; i < 1000000; i++) { line = int(512 * rand()); print i % 2 ? line " -1" : "512 " line } }' >million-shifts
gridwright gen roses --seed 1 --size 1001 --cases 1 --style quarter >gardens/lopsided
gridwright gen roses --seed 1 --size 1001 --cases 1 --density 0.5 >even
gridwright gen centipedes --seed 1 --size 1000 --count 10000 --cases 1 --style random >sets/full
gridwright gen centipedes --seed 1 --size 1000 --count 10 --cases 500 >500-small
gridwright solve roses gardens/lopsided >count
gridwright solve centipedes --size 1000 sets/full >sites
tr X. .X <sites >wrong-sites

echo "| command | exit code | wall, s | CPU, s | peak MB | output MB |"
echo "| --- | ---: | ---: | ---: | ---: | ---: |"

measure 0 gen black-white --seed 1 --size 512
measure 0 solve black-white boards/noise --time 1s
measure 0 solve black-white boards/noise --time 1s --explain
measure 1 check black-white boards/noise million-shifts
measure 1 validate black-white boards/noise
measure 0 run black-white --inputs boards --time 2s --out runs/boards
measure 0 report runs/boards
measure 0 report runs/boards --html view.html
measure 1 stress black-white --inputs boards --runs 0 --shrink-for 1s -- cat million-shifts

measure 0 gen roses --seed 1 --size 1001 --cases 10
measure 0 solve roses gardens/lopsided
measure 0 solve roses even --explain
measure 0 check roses gardens/lopsided count
measure 1 validate roses gardens/lopsided
measure 0 run roses --inputs gardens --time 10s --out runs/gardens
measure 0 report runs/gardens --html view.html
measure 1 stress roses --inputs even --runs 0 --shrink-for 2s -- echo "At most 0 rose(s) trampled."

for style in random crowded meetings; do
  measure 0 gen centipedes --seed 1 --size 1000 --count 10000 --cases 1 --style $style
done
measure 0 solve centipedes --size 1000 sets/full
measure 0 solve centipedes --size 1000 sets/full --explain
measure 0 solve centipedes --size 1000 500-small --json
measure 0 check centipedes --size 1000 sets/full sites
measure 1 check centipedes --size 1000 sets/full wrong-sites
measure 1 validate centipedes sets/full
measure 0 run centipedes --size 1000 --count 10000 --cases 1 --seeds 1-4 --out runs/sets
measure 0 report runs/sets --html view.html
measure 1 stress centipedes --size 1000 --inputs sets --runs 0 --shrink-for 2s -- true

for output in "" "-o view."{html,svg,png,gif}; do
  # shellcheck disable=SC2086
  {
    measure 0 view black-white boards/noise million-shifts $output
    measure 0 view roses even $output
    measure 0 view centipedes --size 1000 sets/full wrong-sites $output
    measure 0 view centipedes --size 1000 500-small $output
  }
done
((failures == 0))
