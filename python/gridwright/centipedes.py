"""Centipede Collisions (UVa 411): simulate marching centipedes to the end.

Straight centipedes march across a square board whose bottom left is (0, 0). A cell that comes to
hold two segments is a collision site, which keeps them and every segment that enters it later.

>>> solve(Set([("R", 3, 5, 5), ("L", 2, 9, 5)])).sites
[Site(x=7, y=5, segments=5, round=2, centipedes=(0, 1))]
"""

from collections.abc import Iterable
from typing import cast

from gridwright import _native
from gridwright._native import Outcome, Set
from gridwright._text import Source, is_source, to_bytes
from gridwright._values import Centipede, Judgement, Site

__all__ = ["Centipede", "Outcome", "Set", "Site", "check", "generate", "read", "solve"]


def generate(
    seed: int,
    *,
    cases: int = 10,
    size: int = 30,
    style: str | None = None,
    density: float | None = None,
    count: int | None = None,
) -> list[Set]:
    """Return the sets that `gridwright gen centipedes` makes with the same seed and options."""
    return _native.generate_sets(seed, cases, size, style, density, count)


def read(source: Source, *, size: int = 30) -> list[Set]:
    """Read sets from a text, a `pathlib.Path` or an open file, which is read to its end.

    `size` is the side of the board, which the text does not state.
    """
    return _native.read_sets(to_bytes(source), size)


def solve(set: Set) -> Outcome:
    """Simulate a set to its end."""
    return _native.solve_set(set)


def check(
    sets: Set | Iterable[Set], answer: Source | Outcome | Iterable[Outcome], *, strict: bool = False
) -> Judgement:
    """Judge an answer to one set or several, as `gridwright check` does.

    `answer` is a text in the contest's format, or an `Outcome` for each set. With `strict`, a text
    must have the contest's exact bytes.
    """
    if isinstance(answer, Outcome):
        answer = str(answer)
    elif not is_source(answer):
        outcomes = list(cast(Iterable[object], answer))
        if not all(isinstance(outcome, Outcome) for outcome in outcomes):
            raise TypeError("the answer must be a text, or an Outcome for each set")
        answer = "".join(map(str, outcomes))
    sets = [sets] if isinstance(sets, Set) else list(sets)
    return Judgement(*_native.check_sets(sets, to_bytes(answer), strict))
