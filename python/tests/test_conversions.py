"""NumPy arrays, pickles and pictures."""

import copy
import pickle
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import Command

from gridwright import InputError, centipedes, roses
from gridwright import black_white as bw

BOARD = bw.Board(["XX.", "...", "..X"])
GARDEN = roses.Garden(["RR.", "RP.", "..."])
SET = centipedes.Set([("R", 3, 5, 5), ("L", 2, 9, 5)], size=12)


def test_a_board_converts_to_and_from_arrays() -> None:
    cells = [[1, 1, 0], [0, 0, 0], [0, 0, 1]]
    for array in BOARD.to_numpy(), np.array(BOARD), np.asarray(BOARD):
        assert (array.dtype, array.tolist(), array.flags.writeable) == (bool, cells, True)
    assert np.array(BOARD, dtype=np.int8).dtype == np.int8
    for dtype in bool, np.uint8, np.int64, float:
        assert bw.Board(np.array(cells, dtype=dtype)) == BOARD
    letters = np.array([list(row) for row in BOARD.rows])
    for rows in cells, letters, np.array(BOARD.rows), [row + "\n" for row in BOARD.rows]:
        assert bw.Board(rows) == BOARD
    assert bw.Board(np.array(cells).T).rows == ["X..", "X..", "..X"]
    assert bw.generate(np.int64(3)) == bw.generate(3)


@pytest.mark.parametrize("shape", [(3,), (2, 3), (2, 2, 2), (2, 2, 1), (0, 0)])
def test_an_array_of_another_shape_is_refused(shape: tuple[int, ...]) -> None:
    with pytest.raises(InputError):
        bw.Board(np.ones(shape))


def test_the_centre_of_an_array_becomes_the_plinth() -> None:
    assert GARDEN.to_numpy().tolist() == [[1, 1, 0], [1, 0, 0], [0, 0, 0]]
    assert roses.Garden(np.array(GARDEN)) == GARDEN
    assert roses.Garden(np.ones((3, 3))).rows == ["RRR", "RPR", "RRR"]
    assert roses.check(GARDEN, np.int64(1)) and roses.check([GARDEN], np.array([1]))


def test_the_package_works_without_numpy() -> None:
    program = """
import sys
sys.modules["numpy"] = None
from gridwright import black_white as bw, runs
print(bw.make_connected(["X.", ".."]), bw.Board([[1]]).rows)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[] ['X']\n"


def test_cases_and_answers_survive_pickling() -> None:
    cases = [BOARD, GARDEN, SET, bw.Shift("up", 2)]
    answers = [bw.solve(BOARD), roses.solve(GARDEN), centipedes.solve(SET), bw.check(BOARD, [])]
    assert pickle.loads(pickle.dumps(cases + answers)) == cases + answers
    assert len({*cases, *copy.deepcopy(cases)}) == len(cases)

    game = bw.Game(BOARD)
    game.shift(bw.Shift("left", 0))
    again = pickle.loads(pickle.dumps(game))
    assert (again.board(), again.holds_white()) == (game.board(), True)
    assert (again.undo(), again.board()) == (bw.Shift("left", 0), BOARD)


def test_errors_survive_pickling() -> None:
    error = pickle.loads(pickle.dumps(InputError("bad", 2, 3)))
    assert str(error) == "line 2, column 3: bad"
    unproven = pickle.loads(pickle.dumps(roses.Unproven("late", roses.solve(GARDEN), "time")))
    assert (str(unproven), unproven.best_route) == ("late", roses.solve(GARDEN))


def words_in(svg: str) -> str:
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return " ".join(text.text or "" for text in texts)


@pytest.mark.parametrize(
    ("drawn", "shown", "hidden"),
    [
        (BOARD, "A board of 3 x 3", "Malformed"),
        (bw.Game(BOARD), "Game at shift 0, holding black", "just shifted"),
        (bw.solve(BOARD), "Won: score", "Lost"),
        (GARDEN, "A garden of 3 x 3", "Gridwright's route"),
        (roses.solve(GARDEN), "At most 1 rose(s) trampled.", "Not proven"),
        (SET, "A set of 2 on a board of 12 x 12", "site missed"),
        (centipedes.solve(SET), "1 site, 0 fell off", "Wrong"),
    ],
)
def test_a_notebook_gets_a_picture(drawn: object, shown: str, hidden: str) -> None:
    words = words_in(drawn._repr_svg_())
    assert shown in words
    assert hidden not in words


def test_a_step_has_the_commands_cells(command: Command) -> None:
    Path("set").write_text(str(SET))
    command("view", "centipedes", "set", "--size", 12, "--step", 2, "-o", "view.svg")
    ours, theirs = centipedes.solve(SET).svg(2), Path("view.svg").read_text()
    assert "Turn 2 of" in words_in(ours)
    assert ours.count("<polygon") == theirs.count("<polygon") > 0
