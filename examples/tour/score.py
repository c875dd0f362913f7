"""Scores a tour by its length, and draws it. A wrong answer scores 0, with its reason."""

import math
import sys
from pathlib import Path

lines = Path(sys.argv[1]).read_text().splitlines()
cities = [tuple(map(int, line.split())) for line in lines[1:]]
words = Path(sys.argv[2]).read_text(errors="replace").split()

if sorted(words) != sorted(str(city) for city in range(len(cities))):
    print(f"expected each of the cities 0 to {len(cities) - 1} once")
    print("Score = 0")
    sys.exit()

tour = [cities[int(word)] for word in words]
points = " ".join(f"{x},{y}" for x, y in tour)
dots = "".join(f'<circle cx="{x}" cy="{y}" r="5"/>' for x, y in tour)
Path("tour.svg").write_text(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1000 1000">'
    '<rect width="1000" height="1000" fill="white"/>'
    f'<polygon points="{points}" fill="none" stroke="steelblue" stroke-width="3"/>{dots}</svg>'
)
print(f"Score = {round(sum(map(math.dist, tour, tour[1:] + tour[:1])))}")
