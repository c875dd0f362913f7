#!/usr/bin/env bash
# Black and White past the contest's sizes: the answer within the default time, and the time that
# the first answer takes. It needs GNU time.
source "$(dirname "$0")/scratch.sh"

# paint NAME CONDITION: a board of 512 that is white where the awk condition on r and c holds.
paint() {
  awk "BEGIN { srand(1); print 512
    for (r = 0; r < 512; r++) { for (c = 0; c < 512; c++) printf \"%s\", ($2) ? \"X\" : \".\"; print \"\" } }" >"$1"
}
gridwright gen black-white --size 320 --seeds 1-4 --dir contest-320 >/dev/null
paint noise 'rand() < 0.5'
paint sparse-noise 'rand() < 0.1'
paint chequerboard '(r + c) % 2 == 0'
paint far-corners 'r + c == 0 || r + c == 1022'
paint nearly-white 'rand() < 0.9'

for board in contest-320/* noise sparse-noise chequerboard far-corners nearly-white; do
  for time in 1ms 10s; do
    command time -f '%e s, %M KB' -o usage gridwright solve black-white "$board" --threads 1 --time $time >answer
    gridwright check black-white "$board" answer >/dev/null
    echo "$board, $time allowed: $(head -1 answer) shifts in $(cat usage)"
  done
done
