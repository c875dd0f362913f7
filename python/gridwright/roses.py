"""Be Wary of Roses (UVa 10798): find the blindfolded route that tramples the fewest roses.

A route starts on the plinth in the centre of the garden and ends off the map. The walker does not
know which way they face, so a route costs the most roses that it tramples in any of its rotations.

>>> garden = Garden(["R.R", "RPR", "RRR"])
>>> route = solve(garden)
>>> print(route)
At most 1 rose(s) trampled.
>>> garden.walk(route.steps) == route.by_facing
True
"""

from collections.abc import Iterable
from typing import SupportsIndex, cast

from gridwright import _native
from gridwright._native import Garden, Route
from gridwright._text import Source, is_source, to_bytes
from gridwright._values import Judgement, Unproven

__all__ = ["Garden", "Route", "Unproven", "check", "generate", "read", "solve"]


def generate(
    seed: int,
    *,
    cases: int = 10,
    size: int | None = None,
    style: str | None = None,
    density: float | None = None,
) -> list[Garden]:
    """Return the gardens that `gridwright gen roses` makes with the same seed and options."""
    return _native.generate_gardens(seed, cases, size, style, density)


def read(source: Source) -> list[Garden]:
    """Read gardens from a text, a `pathlib.Path` or an open file, which is read to its end."""
    return _native.read_gardens(to_bytes(source))


def solve(garden: Garden, *, time: float | None = None, memory: int | None = None) -> Route:
    """Find a route that is proven to trample the fewest roses.

    `time` is in seconds, and has no limit by default. `memory` is in bytes, and is 1 GiB by
    default. If either runs out, this raises `Unproven`, which holds the best route found.
    """
    return _native.solve_garden(garden, time, memory)


def check(
    gardens: Garden | Iterable[Garden],
    answer: Source | Route | SupportsIndex | Iterable[Route | SupportsIndex],
    *,
    strict: bool = False,
    time: float | None = None,
) -> Judgement:
    """Judge an answer to one garden or several, as `gridwright check` does.

    `answer` is a text in the contest's format, or a count of roses or a `Route` for each garden.
    With `strict`, a text must have the contest's exact bytes. If the judge needs more than `time`
    seconds, the verdict is "undecided".

    >>> bool(check(Garden(["R.R", "RPR", "RRR"]), 1))
    True
    """
    if not is_source(answer):
        each = answer if isinstance(answer, Iterable) else [answer]
        counts = [
            one.trampled if isinstance(one, Route) else one for one in cast(Iterable[object], each)
        ]
        answer = "".join(f"At most {count} rose(s) trampled.\n" for count in counts)
    gardens = [gardens] if isinstance(gardens, Garden) else list(gardens)
    return Judgement(*_native.check_gardens(gardens, to_bytes(answer), strict, time))
