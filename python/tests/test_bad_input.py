import contextlib
import io
import itertools
import random
from collections.abc import Callable
from pathlib import Path

import pytest

from gridwright import InputError, centipedes, roses
from gridwright import black_white as bw

BOARD = bw.Board(["X.", ".X"])
GARDEN = roses.Garden(["R.R", "RPR", "RRR"])
SET = centipedes.Set([("R", 1, 0, 0)])


@pytest.mark.parametrize(
    ("read", "given", "line", "column", "cause"),
    [
        (bw.read, "2\nX.\nX?\n", 3, 2, "? is neither X nor ."),
        (bw.read, "2\nX.\nX\ud800\n", 3, 2, "UTF-8"),
        (bw.read, "2\nX.\nX.\nX.\n", 4, 1, "text after the board"),
        (bw.make_connected, ["X.", "XO"], 2, 2, "O is neither X nor ."),
        (bw.make_connected, ["X.", "X"], 2, None, "this row's length is 1"),
        (bw.make_connected, ["XX..", ""], 1, None, "this row's length is 4"),
        (bw.Board, ["X X", "...", "..."], 1, 2, "' ' is not a cell"),
        (bw.Board, [[0, 1], [1, 2]], 2, 2, "2 is not a cell"),
        (bw.Board, [[0, None], [1, 1]], 1, 2, "None is not a cell"),
        (bw.Board, [0, 1], 1, None, "a row must be"),
        (bw.Board, [], None, None, "must be positive"),
        (roses.read, "1\nP\n3\nRRR\nRRR\nRRR\n0\n", 5, 2, "no plinth"),
        (roses.Garden, ["PRR", "RRR", "RRR"], 1, 1, "must be in the centre"),
        (roses.Garden, [[0, 0], [0, 0]], None, None, "must be odd"),
        (centipedes.read, "1\nQ 1 1 1\n", 2, 1, "not one of U, D, L, R"),
        (GARDEN.walk, "Ux", 1, 2, "not one of U, R, D and L"),
    ],
)
def test_an_error_has_its_place_and_cause(
    read: Callable, given: object, line: int | None, column: int | None, cause: str
) -> None:
    with pytest.raises(ValueError) as caught:
        read(given)
    error = caught.value
    assert isinstance(error, InputError)
    assert (error.line, error.column) == (line, column)
    assert cause in error.cause
    assert str(error).startswith(f"line {line}" if line else error.cause)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bw.generate(-1), "seed must be at least 0"),
        (lambda: bw.generate(2**64), "seed is too large"),
        (lambda: bw.generate(1, size=513), "past the limit"),
        (lambda: bw.generate(1, style="plaid"), "not one of contest, "),
        (lambda: bw.solve(BOARD, time=-1), "time must be"),
        (lambda: bw.solve(BOARD, time=float("nan")), "time must be"),
        (lambda: bw.solve(BOARD, threads=0), "threads must be at least 1"),
        (lambda: bw.Board(itertools.repeat("X")), "past the limit"),
        (lambda: bw.Board([itertools.repeat(1)]), "past the limit"),
        (lambda: bw.Shift("sideways", 0), "not one of right"),
        (lambda: bw.Shift("up", -1), "line must be at least 0"),
        (lambda: bw.Shift("up", 2).entry(2), "off the board"),
        (lambda: bw.Shift.all(10**12), "side must be from 1 to 512"),
        (lambda: bw.Shift.from_entry(0, 0, 2), "not just outside"),
        (lambda: bw.format_answer([bw.Shift("up", 2)], 2), "off the board"),
        (lambda: bw.solve(BOARD).svg(99), "there is no step 99"),
        (lambda: roses.generate(1, size=4), "must be odd"),
        (lambda: roses.generate(1, density=2), "density must be from 0 to 1"),
        (lambda: roses.check([], ""), "no case"),
        (lambda: GARDEN.walk("U"), "must leave the map"),
        (lambda: centipedes.generate(1, size=2**63), "past the limit"),
        (lambda: centipedes.generate(1, size=2, count=5), "do not fit"),
        (lambda: centipedes.Set([("R", 1, -1, 0)]), "centipede 0: the head lies off"),
        (lambda: centipedes.Set([("R", -1, 0, 0)]), "length must be at least 1"),
        (lambda: centipedes.Set([("R", 1, 0)]), "expected a direction, a length"),
        (lambda: centipedes.Set(itertools.repeat(("R", 1, 0, 0))), "past the limit"),
        (lambda: centipedes.check([SET, centipedes.Set(SET.centipedes, 5)], ""), "same size"),
    ],
)
def test_a_bad_value_is_a_value_error(call: Callable, cause: str) -> None:
    with pytest.raises(InputError, match=cause):
        call()


def test_no_extreme_number_causes_a_panic() -> None:
    """A panic would raise `PanicException`, which is no `ValueError`."""
    numbers = [
        -(2**70),
        -(2**63),
        -1,
        0,
        1,
        3,
        2**31,
        2**32 + 1,
        2**63 - 1,
        2**63,
        2**64 - 1,
        2**70,
    ]
    calls = [
        lambda a, b: bw.generate(a, size=b),
        lambda a, b: bw.solve(BOARD, iterations=a, threads=b, time=abs(a) if a < 9 else 1),
        lambda a, b: bw.solve(BOARD, time=a, seed=b).svg(b),
        lambda a, b: bw.Shift("left", a).entry(b),
        lambda a, b: bw.Shift.from_entry(a, -1, b),
        lambda a, b: bw.read_answer(f"1\n{a} -1\n", b),
        lambda a, b: roses.generate(a, size=b, cases=1),
        lambda a, b: roses.solve(GARDEN, time=a, memory=b),
        lambda a, b: roses.check(GARDEN, a, time=b),
        lambda a, b: centipedes.generate(1, size=a, count=b, cases=1),
        lambda a, b: centipedes.Set([("L", a, b, 0), ("U", 1, 0, a)]),
        lambda a, b: centipedes.read(f"1\nR {a} 0 0\n", size=b),
    ]
    for call in calls:
        accepted = 0
        for a, b in itertools.product(numbers, repeat=2):
            with contextlib.suppress(InputError, roses.Unproven):
                call(a, b)
                accepted += 1
        assert 0 < accepted < len(numbers) ** 2


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_damaged_text_is_read_or_refused() -> None:
    rng = random.Random(1)
    for puzzle, case in (bw, BOARD), (roses, GARDEN), (centipedes, SET):
        refused = 0
        for _ in range(500):
            text = bytearray(str(case).encode())
            text[rng.randrange(len(text))] = rng.choice(b"\0\n -019.XRPU\xff")
            try:
                read = puzzle.read(bytes(text))
            except InputError:
                refused += 1
            else:
                for one in read if isinstance(read, list) else [read]:
                    assert puzzle.check(one, puzzle.solve(one))
        assert 0 < refused < 500


def test_a_text_may_come_from_anywhere() -> None:
    text = "2\r\nX.\r\n.X\r\n"
    Path("board").write_bytes(text.encode("utf-16"))
    for source in text, text.encode(), Path("board"), io.StringIO(text), io.BytesIO(text.encode()):
        assert bw.read(source) == BOARD
    with pytest.raises(TypeError, match="a text, a path or an open file"):
        bw.read(["X.", ".X"])
    with pytest.raises(TypeError, match=r"use read\(\) for a text"):
        bw.Board(text)


def test_ignored_text_gives_a_warning_at_the_call() -> None:
    with pytest.warns(UserWarning, match="line 4, column 1: text after the closing 0") as caught:
        assert len(roses.read("1\nP\n0\n1\nP\n")) == 1
    assert caught[0].filename == __file__
