"""Run a solver over many cases, and load recorded runs as rows for pandas.

This module calls the `gridwright` command and reads its JSON, so the figures are the command's own.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

__all__ = ["CommandError", "Result", "cases", "executable", "report", "run", "summaries"]

Word = str | os.PathLike[str]
Json = dict[str, Any]

# `run` exits with this code if the judge ran out of time on a case. The run is still recorded.
_UNDECIDED = 3


class CommandError(ValueError):
    """The command refused its arguments or could not finish. The message is the command's own."""


@dataclass(frozen=True)
class Result:
    """The result of `run`."""

    value: float
    """The one number to maximise. It takes failed cases into account."""
    summary: Json = field(repr=False)
    """This run's entry in the report, with `name`, `state`, `accepted` and `mean_score`."""
    report: Json = field(repr=False)
    """All that `gridwright run --json` prints, including the comparisons with earlier runs."""

    def __str__(self) -> str:
        return "\n".join(self.report["conclusions"])


def run(
    problem: Word,
    command: Sequence[Word] = (),
    *,
    seeds: str | Iterable[int] | None = None,
    inputs: Word | None = None,
    env: Mapping[str, object] | None = None,
    time: float | str | None = None,
    jobs: int | None = None,
    note: str | None = None,
    out: Word | None = None,
    scratch: bool = False,
    flags: Sequence[Word] = (),
) -> Result:
    """Run a solver as `gridwright run` does, wait for it, and return the result.

    `problem` is a puzzle's name or a problem file. `command` is the solver as a list of words, such
    as `["python3", "mine.py"]`. Without it, the problem's own solver runs.

    `seeds` is a text such as "1-100", or the numbers themselves. `env` sets environment variables,
    which are recorded with the run. `time` is in seconds. A `scratch` run keeps only its scores,
    and later runs are not compared with it. `flags` takes any other flags of the command.

    A solver that fails is no error: its failures lower the result's `value`.
    """
    if isinstance(command, str) or isinstance(flags, str):
        raise TypeError('command and flags are lists of words, such as ["python3", "mine.py"]')
    if any("=" in name for name in env or {}):
        raise ValueError("the name of an environment variable cannot contain =")
    if isinstance(seeds, int):
        raise TypeError('seeds is a text such as "1-100", or a list of numbers')
    if seeds is not None and not isinstance(seeds, str):
        seeds = _ranges(seeds)
    options = {
        "seeds": seeds,
        "inputs": inputs,
        "time": time,
        "jobs": jobs,
        "note": note,
        "out": out,
    }
    words: list[Word] = ["run", _not_a_flag(problem), "--json"]
    # The form --name=value also keeps a value that starts with a dash from being read as a flag.
    words += [f"--{name}={_word(value)}" for name, value in options.items() if value is not None]
    words += [f"--set={name}={_word(value)}" for name, value in (env or {}).items()]
    words += ["--scratch"] if scratch else []
    found = _call([*words, *flags, *(["--", *command] if command else [])])
    summary = next(run for run in found["runs"] if run["name"] == found["latest"])
    return Result(found["value"], summary, found)


def report(*folders: Word, flags: Sequence[Word] = ()) -> Json:
    """Return what `gridwright report --json` prints. By default it reads the folder `runs`."""
    return _call(["report", "--json", *flags, "--", *folders])


def summaries(*folders: Word) -> list[Json]:
    """Return a row for each run in the folders. `pandas.DataFrame` takes the list as it is.

    Each environment variable that a run recorded has a column `env.NAME`.
    """
    return [
        _run_columns(problem, run) | _plain_fields(run, "name")
        for problem, run in _each_run(report(*folders))
    ]


def cases(*folders: Word) -> list[Json]:
    """Return a row for each run and judged case. `pandas.DataFrame` takes the list as it is.

    Each environment variable that a run recorded has a column `env.NAME`. Each parameter of the
    input, and each `[DATA]` value of the solver, has a column `data.NAME`.
    """
    return [
        _run_columns(problem, run) | _plain_fields(case) | _prefixed("data", case.get("variables"))
        for problem, run in _each_run(report(*folders, flags=["--table"]))
        for case in run["cases"]
    ]


def executable() -> Path:
    """Return the path of the `gridwright` command that was installed with this package."""
    name = "gridwright.exe" if sys.platform == "win32" else "gridwright"
    installed = metadata.files("gridwright") or []
    # pip records a wrong path after `pip install --target`, so look in that layout first.
    places = [Path(__file__).parent.parent / "bin" / name]
    places += [Path(file.locate()) for file in installed if file.name == name]
    for place in places:
        if place.is_file():
            return place.resolve()
    raise FileNotFoundError("the gridwright command is missing; install the package again with pip")


def _call(words: Sequence[Word]) -> Json:
    pipe = subprocess.PIPE
    arguments = [executable(), *words]
    with subprocess.Popen(arguments, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe) as process:
        try:
            output, errors = process.communicate()
        except BaseException:
            # On SIGTERM, the command stops its solvers and records the finished cases.
            process.terminate()
            process.communicate()
            raise
    message = errors.decode(errors="replace").strip()
    if process.returncode not in (0, _UNDECIDED) or not output:
        raise CommandError(message or f"gridwright ended with exit code {process.returncode}")
    if message:
        print(message, file=sys.stderr)
    found: Json = json.loads(output)
    return found


def _word(value: object) -> str:
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def _not_a_flag(path: Word) -> str:
    word = _word(path)
    return f"./{word}" if word.startswith("-") else word


def _ranges(seeds: Iterable[int]) -> str:
    """Join neighbouring seeds into ranges, because the system limits an argument's length."""
    ranges: list[list[int]] = []
    for seed in seeds:
        if ranges and seed == ranges[-1][1] + 1:
            ranges[-1][1] = seed
        else:
            ranges.append([seed, seed])
    return ",".join(f"{first}" if first == last else f"{first}-{last}" for first, last in ranges)


def _each_run(found: Json) -> Iterator[tuple[str, Json]]:
    for problem in [found, *found["other_problems"]]:
        for run in problem["runs"]:
            yield problem["puzzle"], run


def _run_columns(problem: str, run: Json) -> Json:
    settings = {setting["name"]: setting["value"] for setting in run["settings"]}
    columns = {"run": run["name"], "problem": problem, "note": run["note"]}
    return columns | _prefixed("env", run["environment"] | settings)


def _plain_fields(entry: Json, *left_out: str) -> Json:
    """Return the fields that fit into one cell of a table."""
    return {
        name: value
        for name, value in entry.items()
        if name not in left_out and not isinstance(value, dict | list)
    }


def _prefixed(prefix: str, values: Json | None) -> Json:
    return {f"{prefix}.{name}": value for name, value in (values or {}).items()}
