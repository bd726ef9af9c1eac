"""Voice prints from the first blocks of the encoder's pass that recognition goes on to finish."""

import zlib
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from kowairo.config import Settings
from kowairo.interfaces import Samples
from kowairo_plugins.whisper.encoder import early_encoder
from kowairo_plugins.whisper.memo import AudioMemo
from kowairo_plugins.whisper.pieces import pieces
from kowairo_plugins.whisper.spectrogram import STEP

BLOCKS = (2, 3, 4)
"""Their outputs are added up. The speaker fades from later blocks, which know more of the words."""

_QUIET_DB = -22.0  # A frame this far below the loud ones counts as half loud.
_SOFTNESS_DB = 4.0  # The change from quiet to loud is a logistic curve of this scale.
_REMEMBERED_S = 10  # One utterance is asked about several times in a row.
_Frames = tuple[Samples, NDArray[np.int64]]
_FILE = Path(__file__).with_suffix(".safetensors")
_HEAD = {name: array.astype(np.float32) for name, array in load_file(_FILE).items()}


class WhisperVoicePrinter:
    """Projects the mean of the encoder's frames onto what tells people apart.

    `python -m kowairo.training.speakers.voice_head` fits the projection and the calibration.
    """

    head_file = _FILE
    version = f"{zlib.crc32(_HEAD['projection'].data):08x}"
    calibration = tuple(_HEAD["calibration"].tolist())

    def __init__(self, settings: Settings) -> None:
        self._encoder = early_encoder(settings)
        self._recent: AudioMemo[Callable[[], _Frames]] = AudioMemo(_REMEMBERED_S)

    def voice_prints(self, samples: Samples, spans: Sequence[tuple[int, int]]) -> Samples:
        return (self.means(samples, spans) - _HEAD["center"]) @ _HEAD["projection"]

    def agitation(self, samples: Samples) -> float:
        [mean] = self.means(samples, [(0, len(samples))])
        return float((mean - _HEAD["center"]) @ _HEAD["agitation"])

    def means(self, samples: Samples, spans: Sequence[tuple[int, int]]) -> Samples:
        """The weighted mean of the encoder's frames in each span, which is the head's input."""
        frames, starts = self._recent.get(samples, lambda: cache(lambda: self.frames(samples)))()
        squares = np.square(samples - samples.mean())
        power = (np.add.reduceat(squares, starts) + 1e-12).astype(np.float32)
        weights = np.zeros((len(spans), len(frames)), np.float32)
        for row, (start, end) in zip(weights, spans, strict=True):
            inside = (starts + STEP > start) & (starts < end)
            row[inside] = _frame_weights(power[inside])
        return weights @ frames

    def frames(self, samples: Samples) -> _Frames:
        """The sum of the blocks' outputs every 20 ms, and the sample at which each frame starts."""
        parts = pieces(samples)
        passes = map(self._encoder.encode, parts)
        frames = [np.sum([one.frames(block) for block in BLOCKS], axis=0) for one in passes]
        ends = pairwise(np.cumsum([0, *map(len, parts)]))
        return np.concatenate(frames), np.concatenate([np.arange(*pair, STEP) for pair in ends])


def _frame_weights(power: Samples) -> Samples:
    """Weights that add up to 1. Half of that is shared by all frames, and half by the loud ones.

    Quiet frames hold more of the room, but also breath and consonants, which mood changes least.
    """
    below_db = 10 * np.log10(power / np.quantile(power, 0.95))
    loud = 1 + np.tanh((below_db - _QUIET_DB) / (2 * _SOFTNESS_DB))
    return (loud / loud.sum() + 1 / len(power)) / 2
