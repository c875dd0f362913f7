"""The exceptions and plain values that the native module creates."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from gridwright._native import Route


class InputError(ValueError):
    """The input is wrong, ambiguous or past a limit.

    `cause` says what is wrong. `line` and `column` count from 1, and are `None` if the fault has
    no place in a text. In a list of rows, the first row is line 1.
    """

    __module__ = "gridwright"

    def __init__(self, cause: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(cause, line, column)
        self.cause = cause
        self.line = line
        self.column = column

    def __str__(self) -> str:
        if self.line is None:
            return self.cause
        column = "" if self.column is None else f", column {self.column}"
        return f"line {self.line}{column}: {self.cause}"


class Unproven(Exception):
    """The search ended before it had proved a route the best.

    `best_route` is the best route found. The answer lies from its `lower_bound` to its `trampled`.
    `ran_out_of` is "time" or "memory", and so names the limit to raise.
    """

    __module__ = "gridwright.roses"

    def __init__(self, message: str, best_route: Route, ran_out_of: str) -> None:
        super().__init__(message, best_route, ran_out_of)
        self.best_route = best_route
        self.ran_out_of = ran_out_of

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True)
class Judgement:
    """What `check` says of an answer. It is true only if the answer is accepted."""

    verdict: str
    """One of "accepted", "wrong", "malformed", "slip" (a presentation error) and "undecided"."""
    message: str
    """The verdict and its reason, on one line."""
    score: float | None
    """The score of an accepted answer to Black and White. Otherwise it is `None`."""

    def __bool__(self) -> bool:
        return self.verdict == "accepted"

    def __str__(self) -> str:
        return self.message


class Group(NamedTuple):
    """White tiles that share sides. `row` and `column` locate the first in reading order."""

    row: int
    column: int
    tiles: int


class Centipede(NamedTuple):
    """A centipede as it starts. It marches "U", "D", "L" or "R", and its head is at (x, y)."""

    direction: str
    length: int
    x: int
    y: int


class Site(NamedTuple):
    """A cell on which segments collided. `round` is the round in which it formed, from 1.

    `centipedes` lists the one that was struck, the one that struck it, and any later arrivals.
    """

    x: int
    y: int
    segments: int
    round: int
    centipedes: tuple[int, ...]
