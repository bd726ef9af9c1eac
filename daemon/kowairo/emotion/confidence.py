"""How far an estimate can be trusted."""

import numpy as np

from kowairo.audio.levels import level_db
from kowairo.interfaces import RATE, Samples

_FRAME = 512
_USELESS_ERROR = 0.8


def quality(samples: Samples) -> float:
    """From 0 to 1: lower for a recording that is very short, noisy or clipped."""
    if len(samples) < _FRAME:
        return 0.0
    frames = samples[: len(samples) - len(samples) % _FRAME].reshape(-1, _FRAME)
    levels = np.array([level_db(frame) for frame in frames - frames.mean(1, keepdims=True)])
    floor, loud = np.percentile(levels, [5, 95])
    clipped = np.mean(np.abs(samples) >= 0.98 * np.abs(samples).max())
    return float(
        np.interp(len(samples) / RATE, [0.3, 1.2], [0.5, 1])
        * np.interp(loud - floor, [3, 9, 13, 18], [0.3, 0.8, 0.95, 1])
        * np.interp(clipped, [0.002, 0.02, 0.2], [1, 0.8, 0.4])
    )


def confidence(expected_error: Samples, qualities: Samples) -> Samples:
    """From 0 to 1, for each estimate."""
    return np.clip(1 - expected_error / _USELESS_ERROR, 0, 1) * qualities
