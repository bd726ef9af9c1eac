"""Levels in dB below full scale."""

import math

import numpy as np

from kowairo.interfaces import Samples

SILENCE_DB = -100.0


def level_db(samples: Samples) -> float:
    """The RMS level of `samples`, never under SILENCE_DB."""
    power = float(np.vdot(samples, samples)) / max(samples.size, 1)
    return max(SILENCE_DB, 10 * math.log10(power + 1e-20))
