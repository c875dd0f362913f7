"""Compares the installed Python package with the Rust library and with Cargo's binary.

    pip install . && python3 benches/python.py

The two sides take turns, and the best time of each counts, since noise only ever slows a run.
"""

import itertools
import json
import subprocess
import tempfile
import timeit
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from gridwright import black_white, centipedes, roses, runs

Case = TypeVar("Case")
Timer = Callable[[], float]

PROJECT = Path(__file__).parent.parent
ROUNDS = 30
ITERATIONS = 100_000


def build(*words: str) -> str:
    """Build one program with Cargo, and return its path."""
    command = ["cargo", *words, "--locked", "--quiet", "--message-format=json"]
    lines = subprocess.check_output(command, cwd=PROJECT).splitlines()
    return str([path for line in lines if (path := json.loads(line).get("executable"))][-1])


def once(work: Callable[[], object]) -> float:
    return timeit.timeit(work, number=1)


def print_row(name: str, count: int, rust: Timer, python: Timer) -> None:
    times = [(rust(), python()) for _ in range(ROUNDS)]
    theirs, ours = (min(side) / count * 1e6 for side in zip(*times, strict=True))
    print(f"| {name} | {theirs:,.2f} µs | {ours:,.2f} µs | {ours / theirs:.3f} |", flush=True)


def compare_solving(library: "subprocess.Popen[str]", file: Path) -> None:
    def row(
        name: str, request: str, cases: Sequence[Case], solve: Callable[[Case], object]
    ) -> None:
        def in_rust() -> float:
            assert library.stdin and library.stdout
            print(request, file, file=library.stdin, flush=True)
            return float(library.stdout.readline())

        def in_python() -> None:
            for case in cases:
                solve(case)

        file.write_text("".join(map(str, cases)))
        print_row(name, len(cases), in_rust, partial(once, in_python))

    search = partial(black_white.solve, iterations=ITERATIONS)
    for seed in 1, 2:
        board = black_white.generate(seed)
        row(f"Black and White, N = {board.side}", f"black-white {ITERATIONS}", [board], search)
    row("Roses, the judge's sizes", "roses 0", roses.generate(1, cases=500), roses.solve)
    row("Roses, N = 201", "roses 0", roses.generate(1, cases=5, size=201), roses.solve)
    small = centipedes.generate(1, cases=5000)
    row("Centipedes, the judge's size", "centipedes 30", small, centipedes.solve)
    large = centipedes.generate(1, cases=1, size=1000, count=10_000)
    row("Centipedes, 10,000 of them", "centipedes 1000", large, centipedes.solve)


def compare_starting(cargo_binary: str) -> None:
    def start(binary: str | Path) -> float:
        command = [binary, "--version"]
        return once(lambda: [subprocess.check_output(command) for _ in range(20)])

    print_row(
        "gridwright --version", 20, partial(start, cargo_binary), partial(start, runs.executable())
    )


def pairs_a_second(side: int) -> float:
    boards = map(black_white.generate, itertools.count(1))
    game = black_white.Game(next(board for board in boards if board.side == side))
    shifts = black_white.Shift.all(side) * 100

    def try_all() -> None:
        for shift in shifts:
            game.shift(shift)
            game.undo()

    return len(shifts) / min(once(try_all) for _ in range(ROUNDS))


def main() -> None:
    library = build("bench", "--no-run", "--no-default-features", "--bench", "library")
    cargo_binary = build("build", "--release")
    print("| one call | Rust | Python | ratio |\n| --- | ---: | ---: | ---: |")
    pipe = subprocess.PIPE
    with (
        subprocess.Popen([library], stdin=pipe, stdout=pipe, text=True) as process,
        tempfile.TemporaryDirectory() as folder,
    ):
        compare_solving(process, Path(folder) / "input.txt")
    compare_starting(cargo_binary)
    print("\n| N | shift and undo, from Python |\n| ---: | ---: |")
    for side in 20, 60, 100:
        print(f"| {side} | {pairs_a_second(side) / 1e6:.1f} M/s |")


if __name__ == "__main__":
    main()
