"""A naive solver for Centipede Collisions. It moves every segment, one cell at a time."""

import sys

SIDE = 30
STEPS = {"U": (0, 1), "D": (0, -1), "L": (-1, 0), "R": (1, 0)}
Cell = tuple[int, int]


def find_sites(steps: list[Cell], bodies: list[set[Cell]]) -> set[Cell]:
    """Simulate to the end. A body holds the cells of a centipede's segments that still march."""
    sites: set[Cell] = set()
    while any(bodies):
        for number, (dx, dy) in enumerate(steps):
            moved = {(x + dx, y + dy) for x, y in bodies[number]}
            moved = {(x, y) for x, y in moved if 0 <= x < SIDE and 0 <= y < SIDE}
            others = bodies[:number] + bodies[number + 1 :]
            sites |= {cell for cell in moved if any(cell in other for other in others)}
            bodies[number] = moved
            bodies = [body - sites for body in bodies]
    return sites


def print_board(sites: set[Cell]) -> None:
    print("  ", *(x // 10 for x in range(SIDE)))
    print("  ", *(x % 10 for x in range(SIDE)))
    for y in reversed(range(SIDE)):
        print(f"{y:02}", *("X" if (x, y) in sites else "." for x in range(SIDE)))
    print()


words = iter(sys.stdin.read().split())
for count in words:
    steps, bodies = [], []
    for _ in range(int(count)):
        dx, dy = STEPS[next(words)]
        length, x, y = (int(next(words)) for _ in range(3))
        steps.append((dx, dy))
        bodies.append({(x - back * dx, y - back * dy) for back in range(length)})
    print_board(find_sites(steps, bodies))
