#!/usr/bin/env bash
# The reach of the Roses solver: large gardens of every style, and of shapes that the generator does
# not make, on one thread. It needs GNU time, and takes about two minutes.
#   roses.sh [SEEDS AT N = 201] [SEEDS AT N = 1,001]
source "$(dirname "$0")/scratch.sh"

# Prints a garden: shape SHAPE SIDE SEED. Each cell's chance of a rose lies between `thin` and
# `thick`. The random numbers are Park and Miller's, so that every awk gives the same garden.
shape() {
  awk -v shape="$1" -v side="$2" -v state="$(($3 * 7919 + 1))" '
    function random() { state = state * 16807 % 2147483647; return state / 2147483647 }
    function thickness(y, x) {
      if (shape == "blocks") return table[int((y + 1) / 2 * parts) * parts + int((x + 1) / 2 * parts)] > 0.5
      if (shape == "stripes") return int((y + 1) / 2 * parts) % 2
      if (shape == "sectors") return table[int((atan2(y, x) / 6.2832 + 0.5) * parts)]
      if (shape == "tilted") return y < table[0] * x + table[1] / 5 - 0.1
      if (shape == "island") return y < table[0] * x
    }
    BEGIN {
      for (i = 0; i < 400; i++) table[399 - i] = random()
      thick = 0.5 + random() / 2; thin = thick * random() / 2; parts = 3 + int(14 * random())
      print side
      for (row = 0; row < side; row++) {
        line = ""; y = (2 * row + 1) / side - 1
        for (column = 0; column < side; column++) {
          x = (2 * column + 1) / side - 1
          chance = shape == "island" && x * x + y * y > 0.5 ? 0.14 : thin + (thick - thin) * thickness(y, x)
          line = line (row == column && 2 * row + 1 == side ? "P" : random() < chance ? "R" : ".")
        }
        print line
      }
    }'
}

# Prints a row of the table: measure KIND SIDE SEEDS TIME.
measure() {
  for seed in $(seq "$3"); do
    case $1 in
      blocks | stripes | sectors | tilted | island) shape "$1" "$2" "$seed" ;;
      *) gridwright gen roses --seed "$seed" --size "$2" --style "$1" --cases 1 ;;
    esac >garden
    command time --quiet -f '%U %S %M' -o usage \
      gridwright solve roses garden --json --threads 1 --time "$4" >answer 2>/dev/null || [[ $? == 3 ]]
    echo "$(awk '{ print $1 + $2, $3 }' usage) $(sed -E 's/.*"at_least":([0-9]+),"at_most":([0-9]+).*/\1 \2/' answer)"
  done | sort -n | awk -v kind="$1" -v side="$2" '
    { seconds[NR] = $1; proven += $3 == $4; if ($2 > peak) peak = $2; if ($4 - $3 > gap) gap = $4 - $3 }
    END {
      printf "| %s | %d | %d of %d | %d | %.2f s | %.2f s | %d MB |\n",
        kind, side, proven, NR, gap, seconds[int(NR / 2) + 1], seconds[NR], peak / 1024
    }'
}

styles=(random maze winding halves slope quarter diagonal)
shapes=(blocks stripes sectors tilted island)
echo "| garden | N | proven | widest range left | median CPU time | slowest | most memory |"
echo "| --- | --- | --- | --- | --- | --- | --- |"
for kind in "${styles[@]}" "${shapes[@]}"; do measure "$kind" 201 "${1:-20}" 1s; done
for kind in "${styles[@]}"; do measure "$kind" 1001 "${2:-10}" 10s; done
for kind in "${shapes[@]}"; do measure "$kind" 1001 "$(((${2:-10} + 4) / 5))" 10s; done
