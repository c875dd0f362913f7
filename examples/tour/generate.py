"""Prints the input of a seed: the counts of cities and clusters, then each city's x and y."""

import random
import sys

# Only random() is promised to give the same numbers in every Python.
draw = random.Random(int(sys.argv[1])).random
cities = 20 + int(draw() * 81)
clusters = 1 + int(draw() * 5)
centres = [(200 + draw() * 600, 200 + draw() * 600) for _ in range(clusters)]

print(cities, clusters)
for city in range(cities):
    x, y = centres[city % clusters]
    print(int(x + (draw() - draw()) * 200), int(y + (draw() - draw()) * 200))
