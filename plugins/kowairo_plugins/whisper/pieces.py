"""Cutting a long utterance into pieces that are encoded and decoded one by one."""

import numpy as np

from kowairo.interfaces import FRAME, Samples
from kowairo_plugins.whisper.spectrogram import LONGEST


def pieces(samples: Samples) -> list[Samples]:
    """`samples` in consecutive parts, none too long for the encoder."""
    if len(samples) <= LONGEST:
        return [samples]
    third = len(samples) // 3 // FRAME
    power = np.square(samples[third * FRAME : 2 * third * FRAME]).reshape(-1, FRAME).sum(1)
    cut = (third + 4 + int(np.convolve(power, np.ones(8), "valid").argmin())) * FRAME
    return pieces(samples[:cut]) + pieces(samples[cut:])
