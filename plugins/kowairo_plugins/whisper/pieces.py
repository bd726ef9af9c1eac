"""Cutting a long utterance at its pauses into pieces that are encoded and decoded one by one.

A cut depends only on the audio up to a fixed time after it. As an utterance grows, its earlier
pieces therefore stay the same, and their results can be used again.
"""

import math

from kowairo.interfaces import RATE, Samples
from kowairo_plugins.whisper.loudness import PER_SECOND, Loudness
from kowairo_plugins.whisper.spectrogram import STEP

_FIRST = {8: 10.0, 11: 10.0, 14: -math.inf}
"""A piece that passes one of these seconds is cut at a pause this many dB below its level."""
_LATER = {6: 18.0, 7: 18.0} | _FIRST
"""The final result waits for the last piece, so later pieces also end early at a clear pause."""
_SHORTEST_S, _MARGIN_S = 2, 1  # A cut is this far from a piece's start and from the horizon.


def pieces(samples: Samples) -> list[Samples]:
    """`samples` in consecutive parts of at most 14 s. Up to 8 s stay whole."""
    found: list[Samples] = []
    while cut := _next_cut(samples, _LATER if found else _FIRST):
        found.append(samples[:cut])
        samples = samples[cut:]
    return [*found, samples]


def _next_cut(samples: Samples, horizons: dict[int, float]) -> int | None:
    for horizon, least_db in horizons.items():
        if len(samples) <= horizon * RATE:
            break
        span = _SHORTEST_S * PER_SECOND, (horizon - _MARGIN_S) * PER_SECOND
        middle, depth = Loudness(samples[: horizon * RATE]).pause(*span)
        if depth >= least_db:
            return middle * STEP
    return None
