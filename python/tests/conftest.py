"""Shared fixtures. The tests use the installed package, not the source in the checkout."""

import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

from gridwright import runs

PROJECT = Path(__file__).parent.parent.parent
Command = Callable[..., subprocess.CompletedProcess[str]]


@pytest.fixture(autouse=True)
def _work_in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))


@pytest.fixture
def command() -> Command:
    """Runs the installed command, and checks its exit code."""

    def call(*words: object, code: int = 0) -> subprocess.CompletedProcess[str]:
        arguments = [runs.executable(), *map(str, words)]
        done = subprocess.run(arguments, capture_output=True, text=True, check=False)
        assert done.returncode == code, done.stderr
        return done

    return call
