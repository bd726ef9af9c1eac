"""Watching for a microphone that gives nothing but zeros."""

import numpy as np

from kowairo.interfaces import Samples

_ZERO = 1e-6  # far below one step of 16 bits; removing an offset leaves such rounding errors
_REPORTED_S = 3.0
_FIRST_PATIENCE_S, _MOST_PATIENCE_S = 30.0, 600.0


class DeadInput:
    """Says when to open a silent device again, which may revive it.

    Some microphones give zeros whenever nobody speaks, so each wait is twice the last.
    """

    def __init__(self) -> None:
        self.seconds = 0.0
        """Since the last sound, or since the device was opened."""
        self._patience = _FIRST_PATIENCE_S

    @property
    def lasting(self) -> bool:
        return self.seconds > _REPORTED_S

    @property
    def reopened(self) -> bool:
        """Whether the device was opened again because of zeros, and has given no sound since."""
        return self._patience > _FIRST_PATIENCE_S

    def call_for_reopening(self, samples: Samples, seconds: float) -> bool:
        """Take the next block, and say whether the device should be opened again now."""
        self.seconds += seconds
        if np.abs(samples).max(initial=0) > _ZERO:
            self.seconds, self._patience = 0.0, _FIRST_PATIENCE_S
        if self.seconds <= self._patience:
            return False
        self._patience = min(2 * self._patience, _MOST_PATIENCE_S)
        return True
