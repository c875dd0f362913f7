"""Each search here outlasts the timeout, so a test passes only if the search is stopped."""

import subprocess
import sys

import pytest

from gridwright import black_white as bw

# A second thread sends Ctrl-C. It can run during the search only if the lock is released, because
# the switch interval keeps Python from handing the lock over by itself.
PROGRAM = """
import os, random, signal, sys, threading
from gridwright import black_white as bw, roses

signal.signal(signal.SIGINT, signal.default_int_handler)
board = bw.generate(2)
start = bw.solve(board, time=0).shifts
# A lopsided island in thin ground is the hardest kind of garden.
chance = lambda y, x: 0.14 if x * x + y * y > 125_000 else 0.9 if 2 * y < x else 0.2
draw, span = random.Random(1).random, range(-500, 501)
garden = roses.Garden([[draw() < chance(y, x) for x in span] for y in span])

sys.setswitchinterval(3600)
ready = threading.Event()
threading.Thread(target=lambda: (ready.wait(), os.kill(os.getpid(), signal.SIGINT))).start()
ready.set()
try:
    {call}
except KeyboardInterrupt:
    print("interrupted, and then", bw.make_connected(["X"]))
"""


@pytest.mark.parametrize(
    "call",
    [
        "bw.solve(board, time=3600, threads=2)",
        "bw.improve(board, start, time=3600)",
        "bw.make_connected(board.rows, time=3600)",
        "roses.solve(garden)",
        "roses.check([garden] * 20, [0] * 20)",
    ],
)
def test_a_search_releases_the_lock_and_ctrl_c_ends_it(call: str) -> None:
    program = [sys.executable, "-c", PROGRAM.format(call=call)]
    assert subprocess.check_output(program, text=True, timeout=120) == "interrupted, and then []\n"


def test_an_error_in_the_callback_ends_the_search() -> None:
    def refuse(_: bw.Solution) -> None:
        raise LookupError("enough")

    with pytest.raises(LookupError, match="enough"):
        bw.solve(bw.generate(1), time=3600, on_better=refuse)
