"""Keeping freed memory from piling up in a process.

Every utterance has another length, so its buffers fit badly into the holes that others left. The
C library keeps those holes, which is fast, but by itself it would never hand them back.
"""

import ctypes

import psutil


class Heap:
    """This process's heap. It is trimmed at once, and whenever it has grown by `slack_mb`."""

    def __init__(self, slack_mb: float) -> None:
        self._slack, self._limit = slack_mb * 1e6, 0.0
        self._process = psutil.Process()
        self._trim = getattr(ctypes.CDLL(None), "malloc_trim", None)  # Only glibc has it.
        self.check()

    def check(self) -> None:
        """Hand the free pages back to the system, if the process has grown too much."""
        if self._trim and self._process.memory_info().rss > self._limit:
            self._trim(0)
            self._limit = self._process.memory_info().rss + self._slack
