"""Three grid puzzles from programming contests, and a workbench for contest solvers.

- `black_white`: connect the white tiles with the fewest row and column shifts.
- `roses`: find the blindfolded route that tramples the fewest roses.
- `centipedes`: simulate marching centipedes to the end.
- `runs`: run a solver over many cases, and load the recorded results.

Each puzzle has `generate`, `read`, `solve` and `check`.
"""

from gridwright import black_white, centipedes, roses
from gridwright._native import VERSION
from gridwright._values import InputError, Judgement

__all__ = ["InputError", "Judgement", "black_white", "centipedes", "roses"]
__version__: str = VERSION
