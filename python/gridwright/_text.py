"""Reads the text of an input or an answer from wherever the user has it."""

import os
from pathlib import Path
from typing import Protocol, runtime_checkable


@runtime_checkable
class Readable(Protocol):
    """An open file, in text or binary mode."""

    def read(self) -> str | bytes: ...


Source = str | bytes | os.PathLike[str] | Readable
"""The text itself, a `pathlib.Path`, or an open file. A `str` is never taken for a file's name."""


def is_source(value: object) -> bool:
    return isinstance(value, str | bytes | os.PathLike | Readable)


def to_bytes(source: object) -> bytes:
    """Return the bytes of a `Source`. The native reader decodes them as the command does."""
    if isinstance(source, os.PathLike):
        return Path(source).read_bytes()
    text = source.read() if isinstance(source, Readable) else source
    if isinstance(text, str):
        # The reader then refuses a lone surrogate, and gives its line.
        return text.encode(errors="surrogatepass")
    if isinstance(text, bytes):
        return text
    raise TypeError(f"expected a text, a path or an open file, not {type(source).__name__}")
