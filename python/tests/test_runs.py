import json
import os
import signal
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pandas
import pytest
from conftest import Command

import gridwright
from gridwright import runs

# The score of seed N is N times GAIN. The solver fails on the seed that FAIL names.
PROBLEM = """
name = "product"
objective = "max"
scoring = "absolute"
time = "1m"
seeds = "1-4"
generate = [{python}, "-c", "import sys; print(sys.argv[1])", "{{seed}}"]
parameters = ["n"]
score = [{python}, "-c", "import sys; print('Score =', open(sys.argv[1]).read())", "{{output}}"]
"""
SOLVER = """
import os, sys
n = int(input())
assert str(n) != os.environ.get("FAIL")
print(n * int(os.environ.get("GAIN", "1")))
print("[DATA] score =", -n, file=sys.stderr)
"""
COMMAND = [sys.executable, Path("solver.py")]


@pytest.fixture(autouse=True)
def _write_the_problem(_work_in_an_empty_folder: None) -> None:
    Path("problem.toml").write_text(PROBLEM.format(python=json.dumps(sys.executable)))
    Path("solver.py").write_text(SOLVER)


def test_the_command_is_a_native_binary_of_the_same_version(command: Command) -> None:
    version = f"gridwright {gridwright.__version__}\n"
    assert command("--version").stdout == version
    assert metadata.version("gridwright") == gridwright.__version__
    assert not metadata.requires("gridwright")
    assert not runs.executable().read_bytes().startswith(b"#!")
    as_module = [sys.executable, "-m", "gridwright", "--version"]
    assert subprocess.check_output(as_module, text=True) == version


def test_a_result_has_its_own_value_and_a_comparison() -> None:
    first = runs.run("problem.toml", COMMAND, note="-first try")
    second = runs.run(Path("problem.toml"), COMMAND, env={"GAIN": 10}, jobs=1, time=50.5)
    assert (first.value, second.value) == (2.5, 25)
    assert (first.summary["note"], second.summary["time_limit_ms"]) == ("-first try", 50_500)
    assert second.report["previous"] == first.summary["name"]
    assert str(second).startswith("Run 2: 4 of 4 accepted, mean score 25.")


def test_a_failure_lowers_the_value_and_raises_nothing() -> None:
    result = runs.run("problem.toml", COMMAND, env={"FAIL": 4})
    assert (result.value, result.summary["accepted"]) == (1.5, 3)


def test_the_result_is_of_this_run_even_if_another_is_later() -> None:
    runs.run("problem.toml", COMMAND, seeds=[1], out="runs/old")
    runs.run("problem.toml", COMMAND, env={"GAIN": 10})
    extended = runs.run("problem.toml", COMMAND, seeds=range(1, 4), out="runs/old")
    assert (extended.summary["name"], extended.value) == ("runs/old", 2)
    scratch = runs.run("problem.toml", COMMAND, seeds=[1, 2, 6], env={"GAIN": 2}, scratch=True)
    assert (scratch.summary["environment"], scratch.value) == ({"GAIN": "2"}, 6)


def test_a_folder_of_runs_loads_into_pandas() -> None:
    runs.run("problem.toml", COMMAND, env={"GAIN": 3}, note="triple")
    runs.run("problem.toml", COMMAND, flags=["--sweep", "GAIN=5,7"])
    runs.run("roses", seeds="1-2", time="1m")

    cases = pandas.DataFrame(runs.cases("runs"))
    assert cases.problem.value_counts().to_dict() == {"product": 12, "roses": 2}
    product = cases[cases.problem == "product"]
    assert product.groupby("env.GAIN").score.sum().to_dict() == {"3": 30, "5": 50, "7": 70}
    assert (product["data.score"] == -product["data.n"]).all()

    summaries = pandas.DataFrame(runs.summaries())
    assert set(summaries.run) == set(cases.run)
    assert summaries.set_index("note").loc["triple", "total_score"] == 30
    assert set(summaries.state) == {"finished"}


def test_an_error_has_the_commands_message() -> None:
    with pytest.raises(ValueError, match="give --seeds"):
        runs.run("roses")
    with pytest.raises(runs.CommandError, match="-missing"):
        runs.cases("-missing")
    with pytest.raises(TypeError, match="lists of words"):
        runs.run("roses", "python3 solver.py", seeds="1")
    with pytest.raises(ValueError, match="cannot contain ="):
        runs.run("roses", COMMAND, seeds="1", env={"A=B": 1})


def test_ctrl_c_stops_the_solver() -> None:
    # The solver interrupts this process alone, as a notebook may, and then sleeps.
    Path("solver.py").write_text(f"""
import os, pathlib, signal, time
pathlib.Path({str(Path("pid").absolute())!r}).write_text(str(os.getpid()))
os.kill({os.getpid()}, signal.SIGINT)
time.sleep(3600)
""")
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            runs.run("roses", COMMAND, seeds="1", time="1h")
    finally:
        signal.signal(signal.SIGINT, previous)
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)
