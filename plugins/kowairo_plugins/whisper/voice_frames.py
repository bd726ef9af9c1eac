"""The frames of the encoder and of the speaker network, and pooling them over spans of speech."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from kowairo.interfaces import Samples
from kowairo.speakers import network
from kowairo.speakers.prints import unit
from kowairo_plugins.whisper.encoder import Encoder
from kowairo_plugins.whisper.spectrogram import STEP

BLOCKS = (2, 3, 4)
"""Their outputs are added up. The speaker fades from later blocks, which know more of the words."""
Spans = Sequence[tuple[int, int]]

_QUIET_DB = -22.0  # A frame this far below the loud ones counts as half loud.
_SOFTNESS_DB = 4.0  # The change from quiet to loud is a logistic curve of this scale.


def load_weights(file: Path) -> dict[str, Samples]:
    return {name: array.astype(np.float32) for name, array in load_file(file).items()}


_NETWORK = load_weights(network.WEIGHTS_FILE)


class PieceFrames:
    """The frames of up to 14 s of speech. Each kind is computed when it is first needed."""

    def __init__(self, encoder: Encoder, samples: Samples) -> None:
        self._encoder, self.samples = encoder, samples.copy()
        squares = np.square(samples - samples.mean())
        self.power = np.add.reduceat(squares, np.arange(0, len(samples), STEP)) + 1e-12

    @cached_property
    def encoded(self) -> Samples:
        """The sum of the blocks' outputs, every 20 ms."""
        encoded = self._encoder.encode(self.samples)
        return np.sum([encoded.frames(block) for block in BLOCKS], axis=0)

    @cached_property
    def heard(self) -> tuple[Samples, Samples]:
        """The network's energies and attention, every 40 ms."""
        [energies], [attention] = network.frames(_NETWORK, network.mel(self.samples)[None])
        return energies, attention


class SpeechFrames:
    """An utterance in its pieces, whose frames are pooled over spans of its samples."""

    def __init__(self, parts: Sequence[PieceFrames]) -> None:
        self._parts = parts
        self._means: dict[tuple[tuple[int, int], ...], Samples] = {}

    def means(self, spans: Spans) -> Samples:
        """The weighted mean of the encoder's frames in each span."""
        if (key := tuple(spans)) not in self._means:
            weights = self._inside(spans, STEP)
            power = np.concatenate([part.power for part in self._parts])
            for row in weights:
                row[row > 0] = _frame_weights(power[row > 0])
            self._means[key] = weights @ np.concatenate([part.encoded for part in self._parts])
        return self._means[key]

    def heard(self, spans: Spans) -> Samples:
        """The network's description of each span, at a length of 1."""
        energies, attention = map(np.concatenate, zip(*(p.heard for p in self._parts), strict=True))
        units = network.pooled(energies, self._inside(spans, 2 * network.HOP) * attention)
        return unit((units - _NETWORK["center"]) @ _NETWORK["projection"])

    def _inside(self, spans: Spans, step: int) -> Samples:
        """A row for each span, with a 1 for each frame of `step` samples that lies in it."""
        ends = pairwise(np.cumsum([0, *(len(part.samples) for part in self._parts)]))
        starts = np.concatenate([np.arange(*pair, step) for pair in ends])
        return np.array([(starts + step > a) & (starts < b) for a, b in spans], np.float32)


def _frame_weights(power: Samples) -> Samples:
    """Weights that add up to 1. Half of that is shared by all frames, and half by the loud ones.

    Quiet frames hold more of the room, but also breath and consonants, which mood changes least.
    """
    below_db = 10 * np.log10(power / np.quantile(power, 0.95))
    loud = 1 + np.tanh((below_db - _QUIET_DB) / (2 * _SOFTNESS_DB))
    return (loud / loud.sum() + 1 / len(power)) / 2
