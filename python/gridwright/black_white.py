"""Black and White (Topcoder Open 2012): connect the white tiles with the fewest shifts.

A shift pushes the held tile into one end of a row or column, and the tile that drops off the other
end is held next. The game is won when the white tiles form one group and the held tile is black.

>>> board = Board(["X..", "...", "X.."])
>>> game = Game(board)
>>> for shift in solve(board, time=1).shifts:
...     game.shift(shift)
>>> game.is_won(), len(game.shifts)
(True, 2)
"""

from collections.abc import Callable, Iterable
from typing import cast

from gridwright import _native
from gridwright._native import Board, Game, Shift, Solution
from gridwright._text import Source, is_source, to_bytes
from gridwright._values import Group, Judgement

__all__ = [
    "Board",
    "Game",
    "Group",
    "Shift",
    "Solution",
    "check",
    "format_answer",
    "generate",
    "improve",
    "make_connected",
    "read",
    "read_answer",
    "solve",
]


def generate(
    seed: int, *, size: int | None = None, style: str | None = None, density: float | None = None
) -> Board:
    """Return the contest's own board for a seed. The options are those of `gridwright gen`."""
    return _native.generate_board(seed, size, style, density)


def read(source: Source) -> Board:
    """Read a board from a text, a `pathlib.Path` or an open file, which is read to its end."""
    return _native.read_board(to_bytes(source))


def read_answer(source: Source, side: int) -> list[Shift]:
    """Read the shifts of an answer to a board of this side."""
    return _native.read_shifts(to_bytes(source), side)


def format_answer(shifts: Iterable[Shift], side: int) -> str:
    """Return shifts in the contest's format, whether they win or not."""
    return _native.format_shifts(list(shifts), side)


def solve(
    board: Board,
    *,
    time: float | None = None,
    iterations: int | None = None,
    threads: int = 1,
    seed: int = 0,
    on_better: Callable[[Solution], object] | None = None,
) -> Solution:
    """Find a short answer. Every board gets a winning one, however little time there is.

    `time` is in seconds. With neither `time` nor `iterations`, the search takes just under the
    contest's ten seconds. It ends early if it proves its answer optimal. With `iterations` alone,
    the same `seed` and `threads` give the same answer.

    `on_better` is called with each better solution. Use it to keep the best so far after Ctrl-C.
    """
    return _native.solve_board(board, (time, iterations, threads, seed), on_better)


def improve(
    board: Board,
    shifts: Iterable[Shift],
    *,
    time: float | None = None,
    iterations: int | None = None,
    threads: int = 1,
    seed: int = 0,
) -> Solution:
    """Search like `solve`, but start from winning shifts. The result is never longer."""
    return _native.improve_shifts(board, list(shifts), (time, iterations, threads, seed))


def make_connected(board: Iterable[str], *, time: float | None = None) -> list[str]:
    """Solve as the contest's own method does: from rows to shifts written as "row col".

    >>> make_connected(["X..", ".X.", "..."])
    ['0 -1']
    """
    return str(solve(Board(board), time=time)).splitlines()[1:]


def check(
    board: Board,
    answer: Source | Solution | Game | Iterable[Shift] | Iterable[str],
    *,
    strict: bool = False,
) -> Judgement:
    """Judge an answer as `gridwright check` does.

    `answer` is a text in the contest's format, a `Solution`, a `Game`, a list of shifts, or the
    list that `make_connected` returns. With `strict`, a text must have the contest's exact bytes.

    >>> print(check(Board(["X..", ".X.", "..."]), [Shift("right", 0)]))
    Accepted: 1 shift
    """
    if isinstance(answer, Solution | Game):
        answer = str(answer)
    elif not is_source(answer):
        shifts = cast(Iterable[Shift | str], answer)
        lines = [_line(shift, board.side) for shift in shifts]
        answer = f"{len(lines)}\n" + "".join(f"{line}\n" for line in lines)
    return Judgement(*_native.check_board(board, to_bytes(answer), strict))


def _line(shift: Shift | str, side: int) -> str:
    if isinstance(shift, str):
        return shift
    if not isinstance(shift, Shift):
        raise TypeError(f'expected a Shift or a string like "0 -1", not {type(shift).__name__}')
    row, column = shift.entry(side)
    return f"{row} {column}"
