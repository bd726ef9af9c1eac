"""Watching for a microphone that gives nothing but zeros."""

from kowairo.interfaces import Samples

_REPORTED_S = 3.0
_FIRST_PATIENCE_S, _MOST_PATIENCE_S = 30.0, 600.0


class DeadInput:
    """A dead device may revive when opened again. Some gate to zeros, so each wait is longer."""

    def __init__(self) -> None:
        self.seconds = 0.0
        """Since the last sound, or since the device was opened."""
        self._patience = _FIRST_PATIENCE_S

    @property
    def lasting(self) -> bool:
        return self.seconds > _REPORTED_S

    @property
    def reopened(self) -> bool:
        """Whether the device was opened again for them, and has given no sound since."""
        return self._patience > _FIRST_PATIENCE_S

    def call_for_reopening(self, samples: Samples, seconds: float) -> bool:
        """Take the next block."""
        self.seconds += seconds
        if samples.any():
            self.seconds, self._patience = 0.0, _FIRST_PATIENCE_S
        if self.seconds <= self._patience:
            return False
        self._patience = min(2 * self._patience, _MOST_PATIENCE_S)
        return True
