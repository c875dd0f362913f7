import random
from pathlib import Path

import pytest
from conftest import PROJECT, Command

from gridwright import black_white as bw

DIAGONAL = ["X..", ".X.", "..."]


class PlainGame:
    """The rules on lists of letters, as an oracle."""

    def __init__(self, rows: list[str]) -> None:
        self.cells = {(r, c): tile for r, row in enumerate(rows) for c, tile in enumerate(row)}
        self.side = len(rows)
        self.held = "."

    def push(self, row: int, column: int) -> None:
        down = (row == -1) - (row == self.side)
        right = (column == -1) - (column == self.side)
        while (row := row + down, column := column + right) in self.cells:
            self.cells[row, column], self.held = self.held, self.cells[row, column]

    def rows(self) -> list[str]:
        return ["".join(self.cells[r, c] for c in range(self.side)) for r in range(self.side)]

    def group_sizes(self) -> list[int]:
        unseen = {cell for cell, tile in self.cells.items() if tile == "X"}
        sizes = []
        while unseen:
            group = [unseen.pop()]
            for r, c in group:
                near = {(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)} & unseen
                unseen -= near
                group += near
            sizes.append(len(group))
        return sorted(sizes, reverse=True)

    def is_won(self) -> bool:
        return self.held == "." and len(self.group_sizes()) <= 1


@pytest.mark.parametrize("seed", range(20))
def test_a_game_follows_the_plain_rules_and_undoes_them(seed: int) -> None:
    rng = random.Random(seed)
    side = rng.randint(1, 7)
    rows = ["".join(rng.choices("X..", k=side)) for _ in range(side)]
    game, plain = bw.Game(bw.Board(rows)), PlainGame(rows)
    shifts = rng.choices(bw.Shift.all(side), k=30)
    for shift in shifts:
        game.shift(shift)
        plain.push(*shift.entry(side))
        assert game.board().rows == plain.rows()
        assert (game.holds_white(), game.is_won()) == (plain.held == "X", plain.is_won())
        assert [group.tiles for group in game.board().groups()] == plain.group_sizes()
        assert game.group_count() == len(plain.group_sizes())
        assert all(game.is_white(*cell) == (tile == "X") for cell, tile in plain.cells.items())
    assert game.shifts == shifts == bw.read_answer(str(game), side)
    assert [game.undo() for _ in shifts] == shifts[::-1]
    assert (game.undo(), game.board().rows) == (None, rows)


def test_a_shift_is_spelled_as_the_contest_spells_it() -> None:
    entries = {"right": (1, -1), "left": (1, 3), "down": (-1, 1), "up": (3, 1)}
    for direction, entry in entries.items():
        shift = bw.Shift(direction, 1)
        assert (shift.direction, shift.line, shift.entry(3)) == (direction, 1, entry)
        assert bw.Shift.from_entry(*entry, 3) == shift == shift.inverse().inverse()
    assert bw.Shift("up", 1).inverse() == bw.Shift("down", 1)
    assert bw.format_answer([bw.Shift("up", 1)], 3) == "1\n3 1\n"


def test_a_shift_off_the_board_changes_nothing() -> None:
    game = bw.Game(bw.Board(DIAGONAL))
    with pytest.raises(ValueError, match="lines are 0 to 2"):
        game.shift(bw.Shift("right", 3))
    assert (game.shifts, game.board().rows) == ([], DIAGONAL)
    assert not any(game.is_white(*cell) for cell in [(-3, 0), (0, 3), (10**30, 0)])


def test_a_copy_of_a_game_is_independent() -> None:
    game = bw.Game(bw.Board(DIAGONAL))
    copy = game.copy()
    copy.shift(bw.Shift("right", 0))
    assert (game.is_won(), copy.is_won()) == (False, True)


def test_a_seed_gives_the_contests_board() -> None:
    assert bw.generate(5) == bw.read(PROJECT / "samples/black-white/0005.txt")


def test_a_counted_search_gives_the_commands_answer(command: Command) -> None:
    board = bw.generate(1)
    Path("board").write_text(str(board))
    printed = command("solve", "black-white", "board", "--iterations", 3000, "--seed", 4).stdout
    assert str(bw.solve(board, iterations=3000, seed=4)) == printed


def test_a_solution_wins_and_has_the_contests_score() -> None:
    board = bw.generate(1)
    solution = bw.solve(board, time=0.05, threads=2)
    plain = PlainGame(board.rows)
    for shift in solution.shifts:
        plain.push(*shift.entry(board.side))
    assert plain.is_won()
    assert solution.score == pytest.approx(100 * (1 - len(solution.shifts) / board.side**2))
    assert solution.board == board
    assert 0 < solution.lower_bound < len(solution.shifts)
    assert not solution.is_optimal()


def test_make_connected_is_the_contests_method() -> None:
    rows = ["X.X", "...", "..."]
    plain = PlainGame(rows)
    answer = bw.make_connected(rows)
    for line in answer:
        plain.push(*map(int, line.split(" ")))
    assert plain.is_won()
    assert len(answer) == 2
    assert bw.make_connected(["XX", ".."], time=0) == []


def test_on_better_sees_shorter_solutions_up_to_the_result() -> None:
    seen: list[bw.Solution] = []
    best = bw.solve(bw.generate(1), iterations=3000, on_better=seen.append)
    lengths = [len(solution.shifts) for solution in seen]
    assert len(lengths) > 1
    assert lengths == sorted(lengths, reverse=True)
    assert seen[-1].shifts == best.shifts


def test_improve_shortens_a_winning_answer_and_refuses_a_losing_one() -> None:
    board, shift = bw.Board(DIAGONAL), bw.Shift("right", 0)
    assert len(bw.improve(board, [shift, shift.inverse(), shift]).shifts) == 1
    with pytest.raises(ValueError, match="do not win: 2 groups remain"):
        bw.improve(board, [])


def test_check_takes_every_form_of_an_answer() -> None:
    board, shift = bw.Board(DIAGONAL), bw.Shift("right", 0)
    game = bw.Game(board)
    game.shift(shift)
    for answer in (
        "1\n0 -1\n",
        b"1\n0 -1\n",
        [shift],
        iter([shift]),
        ["0 -1"],
        game,
        bw.solve(board),
    ):
        judgement = bw.check(board, answer, strict=True)
        assert judgement, judgement
        assert judgement.score == pytest.approx(800 / 9)


@pytest.mark.parametrize(
    ("answer", "verdict", "reason"),
    [
        ("0\n", "wrong", "2 groups remain"),
        ("1\n0 3\n", "wrong", "held tile is white"),
        ("1\n7 7\n", "malformed", "line 2"),
        ("1 0 -1", "slip", "the content is right"),
    ],
)
def test_check_gives_the_reason(answer: str, verdict: str, reason: str) -> None:
    judgement = bw.check(bw.Board(DIAGONAL), answer, strict=True)
    assert (bool(judgement), judgement.verdict, judgement.score) == (False, verdict, None)
    assert reason in judgement.message
