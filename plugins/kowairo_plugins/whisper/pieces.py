"""Cutting a long utterance at its pauses into pieces that are encoded and decoded one by one.

A cut depends only on the audio up to a fixed time after it. As an utterance grows, its earlier
pieces therefore stay the same, and their results can be used again.
"""

from kowairo.interfaces import RATE, Samples
from kowairo_plugins.whisper.loudness import PER_SECOND, Loudness
from kowairo_plugins.whisper.spectrogram import STEP

_HORIZONS_S = (8, 11, 14)
"""A piece that passes one of these lengths is cut if it has a pause, and at the last anyway."""
_SHORTEST_S, _MARGIN_S = 2, 1  # A cut is this far from a piece's start and from the horizon.
_PAUSE_DB = 10.0  # A pause is at least this far below the piece's level.


def pieces(samples: Samples) -> list[Samples]:
    """`samples` in consecutive parts of at most 14 s. Up to 8 s stay whole."""
    found = []
    while cut := _next_cut(samples):
        found.append(samples[:cut])
        samples = samples[cut:]
    return [*found, samples]


def _next_cut(samples: Samples) -> int | None:
    for horizon in _HORIZONS_S:
        if len(samples) <= horizon * RATE:
            break
        span = _SHORTEST_S * PER_SECOND, (horizon - _MARGIN_S) * PER_SECOND
        middle, depth = Loudness(samples[: horizon * RATE]).pause(*span)
        if depth >= _PAUSE_DB or horizon == _HORIZONS_S[-1]:
            return middle * STEP
    return None
