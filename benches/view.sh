#!/usr/bin/env bash
# `view` at each puzzle's limits, as a page and as piped text. It needs GNU time.
source "$(dirname "$0")/scratch.sh"

awk 'BEGIN { srand(1); print 512
  for (r = 0; r < 512; r++) { for (c = 0; c < 512; c++) printf "%s", rand() < 0.5 ? "X" : "."; print "" } }' >board
awk 'BEGIN { srand(1)
  for (i = 0; i < 1000000; i++) { line = int(512 * rand()); print i % 2 ? line " -1" : "512 " line } }' >shifts
gridwright gen roses --seed 1 --size 1001 --density 0.5 --cases 1 >garden
gridwright gen roses --seed 1 --size 1001 --density 0.5 --cases 40 >gardens
gridwright gen centipedes --seed 1 --size 1000 --count 10 --cases 500 >small-sets
gridwright gen centipedes --seed 1 --size 1000 --count 10000 --cases 1 >set
gridwright gen centipedes --seed 1 --size 1000 --count 10000 --cases 40 >sets
gridwright solve centipedes set --size 1000 | tr X. .X >all-wrong

echo "| input | format | wall, s | peak MB | output MB |"
echo "| --- | --- | ---: | ---: | ---: |"
# measure NAME ARGUMENTS...
measure() {
  for format in html text; do
    flags=() output=text
    [[ $format == text ]] || flags=(-o page.html) output=page.html
    command time -f '%e %M' -o usage gridwright view "${@:2}" "${flags[@]}" >text 2>/dev/null
    awk -v lead="| $1 | $format" -v bytes="$(wc -c <$output)" \
      '{ printf "%s | %.2f | %.0f | %.1f |\n", lead, $1, $2 / 1024, bytes / 1e6 }' usage
  done
}
measure "a board of 512, solved" black-white board
measure "a board of 512, 1,000,000 shifts" black-white board shifts
measure "a garden of 1,001" roses garden
measure "40 gardens of 1,001" roses gardens
measure "500 sets of 10 centipedes on 1,000" centipedes small-sets --size 1000
measure "40 sets of 10,000 centipedes on 1,000" centipedes sets --size 1000
measure "one such set, every cell answered wrongly" centipedes set all-wrong --size 1000
