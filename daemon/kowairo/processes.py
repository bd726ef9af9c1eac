"""What Kowairo's child processes have in common."""

import ctypes
import os
import signal
import sys
from typing import BinaryIO

_PR_SET_PDEATHSIG = 1


def python_module(name: str) -> list[str]:
    """The command that runs a module, without importing anything from the current folder."""
    start = f"import runpy, sys; del sys.path[0]; runpy.run_module({name!r}, run_name='__main__')"
    return [sys.executable, "-c", start]


def die_with_parent() -> None:
    """Have the kernel kill this process with its parent, even if it is stuck or stopped."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def private_stdout() -> BinaryIO:
    """Take standard output for messages to the parent. What libraries print there is discarded."""
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return channel


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
