"""A naive solver for Be Wary of Roses. It is right, but too slow for large gardens.

It extends routes one step at a time, and always continues the cheapest route so far.
"""

from heapq import heappop, heappush

Counts = tuple[int, ...]  # The roses that a route has trampled in each of the four facings.


def is_no_better(new: Counts, old: Counts) -> bool:
    return all(a >= b for a, b in zip(new, old, strict=True))


def fewest_roses(rows: list[str]) -> int:
    half = len(rows) // 2
    # A place is (x, y), measured from the plinth.
    queue: list[tuple[int, Counts, int, int]] = [(0, (0, 0, 0, 0), 0, 0)]
    arrivals: dict[tuple[int, int], list[Counts]] = {}
    while True:
        worst, counts, x, y = heappop(queue)
        if max(abs(x), abs(y)) == half:
            return worst
        earlier = arrivals.setdefault((x, y), [])
        if any(is_no_better(counts, old) for old in earlier):
            continue
        earlier.append(counts)
        for u, v in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            rotations = (u, v), (-v, u), (-u, -v), (v, -u)
            roses = [rows[half + down][half + right] == "R" for right, down in rotations]
            new = tuple(count + rose for count, rose in zip(counts, roses, strict=True))
            heappush(queue, (max(new), new, u, v))


while side := int(input()):
    garden = [input().strip() for _ in range(side)]
    print(f"At most {fewest_roses(garden)} rose(s) trampled.")
