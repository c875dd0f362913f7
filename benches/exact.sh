#!/usr/bin/env bash
# The speed of the Roses and Centipedes solvers, the runner's overhead, and stress. It needs
# hyperfine and GNU time. ROSES_RIVAL and CENTIPEDES_RIVAL name programs to time beside ours.
source "$(dirname "$0")/scratch.sh"

# Prints the mean CPU and wall time of each command, with its output discarded.
compare() {
  echo "$1"
  hyperfine --warmup 1 --runs 10 --style none --export-csv times.csv "${@:2}" 2>/dev/null
  awk -F, 'NR > 1 { printf "  %8.1f ms CPU %8.1f ms wall  %s\n", 1000 * ($5 + $6), 1000 * $2, $1 }' times.csv
}

gridwright gen roses --seed 1 --size 21 --style random --cases 2000 >gardens
gridwright gen roses --seed 1 --size 21 --style random --cases 20000 >gardens-x10
compare "2,000 gardens" "gridwright solve roses --threads 1 <gardens" ${ROSES_RIVAL:+"$ROSES_RIVAL <gardens"} \
  "gridwright solve roses --threads "{1,2}" <gardens-x10"

gridwright gen centipedes --seed 1 --style random --cases 20000 >sets
gridwright gen centipedes --seed 1 --style random --cases 200000 >sets-x10
gridwright solve centipedes sets >printouts
compare "20,000 sets" "gridwright solve centipedes --threads 1 <sets" ${CENTIPEDES_RIVAL:+"$CENTIPEDES_RIVAL <sets"} \
  "cat printouts" "gridwright solve centipedes --threads "{1,2}" <sets-x10" \
  "gridwright solve centipedes --threads 1 <sets >written" "cat printouts | cat >written"

for density in 0.01 0.11 1; do
  gridwright gen centipedes --seed 1 --size 1000 --count 10000 --cases 1 --style random --density $density >wide-$density
done
compare "10,000 centipedes on a board of 1,000" "gridwright solve centipedes --size 1000 wide-"{0.01,0.11,1}

echo "The runner on a solver that does nothing"
for count in 1000 10000; do
  command time -f "  $count cases: %e s, %M KB" gridwright run roses --seeds 1-$count --size 1 --cases 1 --jobs 1 --out run-$count -- true 2>&1 | tail -n 1
done

echo "Planted bugs: the slowest of ten searches, shrinking included, and the longest input left"
rustc --edition 2024 -O "$project/tests/fixtures/planted.rs"
for plan in centipedes:spares-the-wounded centipedes:keeps-state roses:ignores-border; do
  for seed in $(seq 10); do
    command time --quiet -f '%e %x' -o usage gridwright stress "${plan%:*}" --seed "$seed" -- ./planted "${plan#*:}" >found 2>/dev/null || true
    echo "$(cat usage) $(wc -l <found)"
  done | sort -n | awk -v bug="${plan#*:}" '
    { seconds = $1; caught += $2 == 1; if ($3 > lines) lines = $3 }
    END { printf "  %s: %d of %d caught, %.2f s, %d lines\n", bug, caught, NR, seconds, lines }'
done
