"""The starter solvers, the Optuna example, and the examples in the docs and docstrings."""

import doctest
import random
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path
from types import ModuleType

import pytest
from conftest import PROJECT, Command

from gridwright import black_white, centipedes, roses, runs

STARTERS = PROJECT / "examples/starters"


def python_blocks(page: str) -> list[str]:
    text = (PROJECT / "docs" / page).read_text()
    return [textwrap.dedent(block) for block in re.findall(r"```python\n(.*?\n) *```", text, re.S)]


@pytest.mark.parametrize("module", [black_white, roses, centipedes])
def test_the_docstrings_examples_hold(module: ModuleType) -> None:
    failed, attempted = doctest.testmod(module)
    assert failed == 0 < attempted


def test_the_manuals_examples_run() -> None:
    Path("examples").symlink_to(PROJECT / "examples")
    puzzles, running = python_blocks("python.md")
    assert "Accepted" in subprocess.check_output([sys.executable, "-c", puzzles], text=True)
    assert "100.0 5\n" in subprocess.check_output([sys.executable, "-c", running], text=True)


@pytest.mark.parametrize("puzzle", ["black-white", "roses", "centipedes"])
def test_a_starter_passes_run_and_stress(command: Command, puzzle: str) -> None:
    solver = ["--time", "1m", "--", sys.executable, STARTERS / f"{puzzle.replace('-', '_')}.py"]
    assert "5 accepted" in command("run", puzzle, "--seeds", "1-5", "--strict", *solver).stdout
    stress = command("stress", puzzle, "--seed", 1, "--runs", 20, "--for", "10m", *solver)
    assert "No failure" in stress.stderr


def test_the_black_and_white_starter_wins_on_tiny_and_sparse_boards() -> None:
    rng = random.Random(1)
    for side in range(1, 6):
        for density in 0, 0.1, 0.3, 0.6, 1:
            cells = [[rng.random() < density for _ in range(side)] for _ in range(side)]
            board = black_white.Board(cells)
            solver = [sys.executable, STARTERS / "black_white.py"]
            answer = subprocess.check_output(solver, input=str(board), text=True)
            assert black_white.check(board, answer), board.rows


def test_the_tutorials_edits_do_what_it_says(command: Command) -> None:
    page = (PROJECT / "docs/tutorial-student.md").read_text()
    shutil.copytree(STARTERS, ".", dirs_exist_ok=True)
    old_lines = re.findall(r"In `(\w+\.py)`, replace the line `(.*?)`", page)
    limits = ["--time", "1m", "--", sys.executable]

    def score() -> str:
        printed = command("run", "black-white", "--seeds", "1-20", *limits, "black_white.py").stdout
        return re.findall(r"mean score ([\d.]+)", printed)[0]

    assert f"mean score of {score()} " in page
    for (name, old), new in zip(old_lines, python_blocks("tutorial-student.md"), strict=True):
        source = Path(name).read_text()
        [line] = re.findall(rf"^ *{re.escape(old)}\n", source, re.M)
        Path(name).write_text(source.replace(line, textwrap.indent(new, line.split(old)[0])))
    assert f"rises to {score()}." in page
    flags = ["--seed", 1, "--for", "10m", "--shrink-for", "1s"]
    failing = command("stress", "roses", *flags, *limits, "roses.py", code=1).stdout
    answer = subprocess.check_output([sys.executable, "roses.py"], input=failing, text=True)
    assert roses.check(roses.read(failing), answer).verdict == "wrong"


def test_optuna_finds_the_trial_with_the_shortest_tours() -> None:
    script = PROJECT / "examples/tune_with_optuna.py"
    printed = subprocess.check_output([sys.executable, script], text=True)
    scores = {}
    for run in runs.summaries():
        scores[int(run["env.PASSES"])] = run["mean_score"]
    [best] = re.findall(r"'PASSES': (\d+)", printed)
    assert scores[int(best)] == min(scores.values()) < max(scores.values())
