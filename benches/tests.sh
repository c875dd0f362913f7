#!/usr/bin/env bash
# A folder of tests and a stress test, beside oj and a shell loop. It needs a C compiler, GNU time,
# and oj (online-judge-tools) on the path or in OJ.
source "$(dirname "$0")/scratch.sh"
oj=${OJ:-oj}
tests=200
inputs=500
rounds=5

cat >sum.c <<'END'
#include <stdio.h>
int main(void) {
  long number, sum = 0;
  while (scanf("%ld", &number) == 1) sum += number;
  printf("%ld\n", sum);
}
END
cat >gen.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(void) {
  srand(getpid());
  for (int left = 20; left > 0; left--) printf("%d\n", rand() % 1000);
}
END
mkdir project
cc -O2 sum.c -o project/sum
cc -O2 gen.c -o project/gen
cd project
cp sum brute
mkdir test
for ((n = 0; n < tests; n++)); do ./gen | tee test/$n.in | ./sum >test/$n.out; done
cat >loop.sh <<END
for _ in \$(seq $inputs); do
  ./gen >../in; ./sum <../in >../given; ./brute <../in >../expected
  cmp -s ../given ../expected || exit 1
done
END
# oj's stress test ends only at a failure, so this generator fails after the same number of inputs.
# The count is the length of a file, which costs one write and no process.
sed "s|srand|FILE *count = fopen(\"../count\", \"a\"); fputc('.', count); fflush(count);\
  if (ftell(count) >= $inputs) { puts(\"-1\"); return 0; } srand|" ../gen.c >../last.c
sed 's|sum += number|sum += number < 0 ? 0 : number|' ../sum.c >../other.c
cc -O2 ../last.c -o last
cc -O2 ../other.c -o other
# oj asks the network for its latest version every few hours, unless this file has a fresh answer.
mkdir -p "$XDG_CACHE_HOME/online-judge-tools"
known="{\"time\": $(date +%s), \"version\": \"0.0.0\"}"
echo "{\"online-judge-tools\": $known, \"online-judge-api-client\": $known}" \
  >"$XDG_CACHE_HOME/online-judge-tools/pypi.json"

# measure NAME PROOF COMMAND...: the command's output must contain PROOF.
measure() {
  TIMEFORMAT='%R %U %S'
  { time "${@:3}" >"$scratch/log" 2>&1; } 2>>"$scratch/$1.$jobs"
  grep -q "$2" "$scratch/log"
}

# row NAME COUNT
row() {
  sort -n "$scratch/$1.$jobs" | awk -v name="$1" -v jobs="$jobs" -v count="$2" '
    { wall[NR] = $1; cpu += $2 + $3 }
    END { median = wall[(NR + 1) / 2]
          printf "| %s | %s | %.3f | %.3f to %.3f | %.0f | %.3f |\n", name, jobs, median, wall[1], wall[NR], count / median, cpu / NR }'
}

echo "| command | jobs | seconds, median of $rounds | range | inputs a second | CPU seconds, mean |"
echo "| --- | --- | --- | --- | --- | --- |"
for jobs in 1 2; do
  # They take turns, so that a change in the machine's speed falls on all alike.
  for ((round = 0; round < rounds; round++)); do
    measure "oj test" "$tests cases" "$oj" test -c ./sum --jobs $jobs
    measure "gridwright run" "$tests accepted" gridwright run test --jobs $jobs -- ./sum
    rm -f ../count
    measure "oj generate-input" "WA" "$oj" generate-input --directory "../hack$jobs$round" \
      --jobs $jobs --hack-actual ./sum --hack-expected ./other ./last
    measure "gridwright stress" "No failure in $inputs" gridwright stress --runs $inputs --for 1h \
      --jobs $jobs --generator ./gen --reference ./brute -- ./sum
    ((jobs > 1)) || measure "a shell loop" passed sh -c "sh loop.sh && echo passed"
  done
  row "oj test" $tests
  row "gridwright run" $tests
  row "oj generate-input" $inputs
  row "gridwright stress" $inputs
  ((jobs > 1)) || row "a shell loop" $inputs
done

echo
echo "| output | seconds | peak MB |"
echo "| --- | --- | --- |"
mkdir "$scratch/large"
cd "$scratch/large"
for shape in numbers "numbers with a tolerance" "one word"; do
  for megabytes in 10 100; do
    mkdir test
    case $shape in
      numbers*) seq 100000000 $((100000000 + megabytes * 100000 - 1)) ;;
      *) head -c ${megabytes}000000 /dev/zero | tr '\0' x ;;
    esac >test/1.in
    # The answer has other line ends, so the two files are not simply the same bytes.
    sed 's/$/\r/' test/1.in >test/1.out
    flags=()
    [[ $shape != *tolerance ]] || flags=(--tolerance 1e-6)
    env time -f "| $megabytes MB, $shape | %e | %M |" -o "$scratch/log" \
      gridwright run test --scratch --output-limit 200MB "${flags[@]}" -- cat >/dev/null 2>&1
    awk -F'|' '{ printf "|%s|%s| %.0f |\n", $2, $3, $4 / 1024 }' "$scratch/log"
    rm -r test runs
  done
done
