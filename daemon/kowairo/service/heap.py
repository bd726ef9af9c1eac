"""Keeping freed memory from piling up in a process.

Every utterance has another length, so its buffers fit badly into the holes that others left. The
C library keeps those holes, which is fast, but by itself it would never hand them back.
"""

import ctypes

import psutil

_LIBC = ctypes.CDLL(None)
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def reuse_buffers() -> None:
    """From now on, keep an utterance's buffers in the heap, since fresh pages are slow to fill."""
    if tune := getattr(_LIBC, "mallopt", None):
        tune(_M_MMAP_THRESHOLD, 8_000_000)
        tune(_M_TRIM_THRESHOLD, 48_000_000)


class Heap:
    """This process's heap. It is trimmed at once, and whenever it has grown by `slack_mb`."""

    def __init__(self, slack_mb: float) -> None:
        self._slack, self._limit = slack_mb * 1e6, 0.0
        self._process = psutil.Process()
        self._trim = getattr(_LIBC, "malloc_trim", None)  # Only glibc has it.
        self.check()

    def check(self) -> None:
        """Hand the free pages back to the system, if the process has grown too much."""
        if self._trim and self._process.memory_info().rss > self._limit:
            self._trim(0)
            self._limit = self._process.memory_info().rss + self._slack
