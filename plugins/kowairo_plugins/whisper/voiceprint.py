"""Voice prints from the first blocks of the encoder's pass that recognition goes on to finish."""

import zlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import safetensors.numpy

from kowairo.config import Settings
from kowairo.interfaces import Samples
from kowairo_plugins.whisper.encoder import early_encoder
from kowairo_plugins.whisper.pieces import pieces
from kowairo_plugins.whisper.spectrogram import STEP

BLOCKS = (1, 2, 3)
"""The speaker fades from the later blocks, which know more of the words."""

_QUIET_DB = -22.0  # A frame this far below the loud ones has half the weight of those.
_SOFTNESS_DB = 4.0
_FILE = Path(__file__).with_suffix(".safetensors").read_bytes()
_HEAD = {name: array.astype(np.float32) for name, array in safetensors.numpy.load(_FILE).items()}
_CHECKSUM = f"{zlib.crc32(_HEAD['projection'].data):08x}"
del _FILE


class WhisperVoicePrinter:
    """Projects the mean and deviation of the encoder's frames onto what tells people apart.

    `python -m kowairo.training.speakers.voice_head` fits the projection and the calibration.
    """

    version = _CHECKSUM
    calibration = tuple(_HEAD["calibration"].tolist())

    def __init__(self, settings: Settings) -> None:
        self._encoder = early_encoder(settings)

    def voice_prints(self, samples: Samples, spans: Sequence[tuple[int, int]]) -> Samples:
        return (self.statistics(samples, spans) - _HEAD["center"]) @ _HEAD["projection"]

    def statistics(self, samples: Samples, spans: Sequence[tuple[int, int]]) -> Samples:
        """For each span, the weighted mean of its frames, and then their deviation."""
        parts = pieces(samples)
        passes = map(self._encoder.encode, parts)
        frames = np.concatenate([np.hstack([one.frames(n) for n in BLOCKS]) for one in passes])
        offsets = np.cumsum([0, *map(len, parts)])
        starts = np.concatenate([np.arange(*ends, STEP) for ends in pairwise(offsets)])
        power = np.add.reduceat(np.square(samples - samples.mean()), starts) + 1e-12
        weights = np.zeros((len(spans), len(frames)), np.float32)
        for row, (start, end) in zip(weights, spans, strict=True):
            inside = (starts + STEP > start) & (starts < end)
            row[inside] = _speech_weights(power[inside])
        mean = weights @ frames
        variance = weights @ np.square(frames) - np.square(mean)
        return np.hstack([mean, np.sqrt(np.maximum(variance, 1e-6))])


def _speech_weights(power: Samples) -> Samples:
    """Weights that add up to 1. Quiet frames get little, since they hold more room than voice."""
    below_db = 10 * np.log10(power / np.quantile(power, 0.95))
    weights = 1 + np.tanh((below_db - _QUIET_DB) / (2 * _SOFTNESS_DB))
    return weights / weights.sum()
