"""Builds the package with maturin, and adds the `gridwright` command to the wheel.

maturin builds either a module or a binary, and the wheel needs both. The command cannot be a
Python script: it must start quickly, and the runner starts its own binary as a supervisor.

`pip install --config-settings profile=dev .` builds both with Cargo's quicker `dev` profile.
"""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import maturin

Settings = dict[str, str] | None

# pyproject.toml names this folder to maturin. pip puts the files of its `scripts` on the path.
DATA = Path("python/wheel-data")


@contextmanager
def _data_folder() -> Iterator[None]:
    if shutil.which("cargo") is None:
        raise SystemExit("Building Gridwright from source needs Rust: see https://rustup.rs")
    shutil.rmtree(DATA, ignore_errors=True)
    DATA.mkdir()
    try:
        yield
    finally:
        shutil.rmtree(DATA)


def _build_command(settings: Settings) -> Settings:
    """Builds the command, and returns the settings that give the module the same profile."""
    profile = ["--profile", (settings or {}).get("profile", "release")]
    install = ["cargo", "install", "--locked", "--no-track", "--path", ".", "--root", str(DATA)]
    subprocess.run(install + profile, check=True)
    (DATA / "bin").rename(DATA / "scripts")
    return {"maturin.build-args": " ".join(profile)}


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    with _data_folder():
        settings = _build_command(config_settings)
        return maturin.build_wheel(wheel_directory, settings, metadata_directory)


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    with _data_folder():
        settings = _build_command(config_settings)
        return maturin.build_editable(wheel_directory, settings, metadata_directory)


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    with _data_folder():
        return maturin.build_sdist(sdist_directory)


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: Settings = None
) -> str:
    with _data_folder():
        return maturin.prepare_metadata_for_build_wheel(metadata_directory)


prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel
