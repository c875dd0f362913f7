#!/usr/bin/env bash
# Reports on 200 and on 2,000 runs of 1,000 cases. It needs GNU time.
source "$(dirname "$0")/scratch.sh"

# Records of a minimised problem, with two variables a case and one failure in a hundred.
mkdir -p 200/{1..200} 2000
awk 'BEGIN {
  srand(1)
  for (run = 1; run <= 200; run++) {
    manifest = "200/" run "/run.json"
    printf "{\"format\":1,\"puzzle\":\"tour\",\"problem\":{\"title\":\"tour\",\"objective\":\"min\",\"file\":\"/tour.toml\"}," \
      "\"command\":[\"./solver\"],\"threads\":1,\"solver_sha1\":\"%040d\",\"cases\":{\"generated\":{\"seeds\":\"1-1000\",\"recipe\":{}}}," \
      "\"limits\":{\"time_ms\":2000,\"memory_bytes\":1073741824,\"output_bytes\":67108864},\"shards\":1," \
      "\"started\":\"2025-01-01T%02d:%02d:00Z\",\"note\":\"idea %d\"}\n", run, run / 60, run % 60, run >manifest
    close(manifest)
    results = "200/" run "/results.jsonl"
    for (seed = 1; seed <= 1000; seed++) {
      fails = rand() < 0.01
      printf "{\"index\":%d,\"case\":\"%04d\",\"size\":0,\"input_sha1\":\"%040d\",\"verdict\":\"%s\",\"detail\":\"%s\",\"score\":%d," \
        "\"cost\":null,\"wall_ms\":%.3f,\"cpu_ms\":%.3f,\"peak_bytes\":8495104,\"variables\":{\"N\":%d,\"steps\":%d}}\n",
        seed - 1, seed, seed, fails ? "crashed" : "accepted", fails ? "exit code 1" : "", fails ? 0 : 1000 * seed * (2 - run / 200 + rand()),
        1900 + 50 * rand(), 1850 + 50 * rand(), seed % 97, 1e6 * rand() >results
    }
    close(results)
  }
}'
for copy in {1..10}; do cp -al 200 "2000/$copy"; done

echo "| command | runs | wall, s | CPU, s | peak MB |"
echo "| --- | ---: | ---: | ---: | ---: |"
# row REMARK FLAG...
row() {
  for runs in 200 2000; do
    command time -f '%e %U %S %M' -o usage gridwright report $runs "${@:2}" >/dev/null
    awk -v name="\`report runs${2:+ ${*:2}}\`$1" -v runs=$runs \
      '{ printf "| %s | %d | %.2f | %.2f | %.0f |\n", name, runs, $1, $2 + $3, $4 / 1024 }' usage
  done
}
row ", the first time"
row ""
row "" --json
row "" --by N
row "" --csv
