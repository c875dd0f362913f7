"""Goes to the nearest city each time, then uncrosses the tour for PASSES passes of 2-opt."""

import os
import sys
from math import dist

PASSES = int(os.environ.get("PASSES", "1"))

count, _ = map(int, input().split())
cities = [tuple(map(int, input().split())) for _ in range(count)]

tour = [0]
left = list(range(1, count))
while left:
    tour.append(min(left, key=lambda city: dist(cities[tour[-1]], cities[city])))
    left.remove(tour[-1])

reversals = 0
for _ in range(PASSES):
    for first in range(1, count - 1):
        for last in range(first + 1, count):
            a, b, c, d = (cities[tour[at % count]] for at in (first - 1, first, last, last + 1))
            if dist(a, c) + dist(b, d) < dist(a, b) + dist(c, d):
                tour[first : last + 1] = reversed(tour[first : last + 1])
                reversals += 1

print(*tour)
print(f"[DATA] reversals = {reversals}", file=sys.stderr)
