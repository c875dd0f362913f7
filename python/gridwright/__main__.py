"""Runs the command as `python -m gridwright`, for when pip's scripts are not on the path."""

import os
import subprocess
import sys

from gridwright.runs import executable


def main() -> None:
    arguments = [str(executable()), *sys.argv[1:]]
    if sys.platform == "win32":
        # Windows cannot replace a process with another.
        sys.exit(subprocess.call(arguments))
    os.execv(arguments[0], arguments)


if __name__ == "__main__":
    main()
