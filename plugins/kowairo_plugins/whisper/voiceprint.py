"""Voice prints from the encoder's pass that recognition makes anyway, and from a small network.

The encoder has heard far more voices and languages. The network learned to ignore rooms and
noise, and hears too little context to blur a change of speaker. They err on different people.
"""

import zlib
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from kowairo.config import Settings
from kowairo.interfaces import Samples
from kowairo.speakers import network
from kowairo.speakers.prints import unit
from kowairo_plugins.whisper.encoder import Encoder, early_encoder
from kowairo_plugins.whisper.memo import AudioMemo
from kowairo_plugins.whisper.pieces import pieces
from kowairo_plugins.whisper.spectrogram import STEP

BLOCKS = (2, 3, 4)
"""Their outputs are added up. The speaker fades from later blocks, which know more of the words."""
HEAD_FILE = Path(__file__).with_name("voiceprint.safetensors")
FUSION_FILE = Path(__file__).with_name("voiceprint_fusion.safetensors")

_NETWORK_SHARE = 0.3  # The network decides this share of a cosine between two prints.
_QUIET_DB = -22.0  # A frame this far below the loud ones counts as half loud.
_SOFTNESS_DB = 4.0  # The change from quiet to loud is a logistic curve of this scale.
_REMEMBERED_S = 40  # An utterance is asked about several times, and its pieces again as it grows.
_Spans = Sequence[tuple[int, int]]
_HEAD, _NETWORK, _FUSION = (
    {name: array.astype(np.float32) for name, array in load_file(file).items()}
    for file in (HEAD_FILE, network.WEIGHTS_FILE, FUSION_FILE)
)


class _Piece:
    """The frames of up to 14 s of speech. Each kind is computed when it is first needed."""

    def __init__(self, encoder: Encoder, samples: Samples) -> None:
        self._encoder, self._samples = encoder, samples.copy()
        squares = np.square(samples - samples.mean())
        self.power = np.add.reduceat(squares, np.arange(0, len(samples), STEP)) + 1e-12

    @cached_property
    def encoded(self) -> Samples:
        """The sum of the blocks' outputs, every 20 ms."""
        encoded = self._encoder.encode(self._samples)
        return np.sum([encoded.frames(block) for block in BLOCKS], axis=0)

    @cached_property
    def heard(self) -> tuple[Samples, Samples]:
        """The network's energies and attention, every 40 ms."""
        [energies], [attention] = network.frames(_NETWORK, network.mel(self._samples)[None])
        return energies, attention


class WhisperVoicePrinter:
    """docs/speakers.md gives the commands that fit the head, the network and their fusion."""

    head_file, fusion_file = HEAD_FILE, FUSION_FILE
    version = "".join(f"{zlib.crc32(part['projection'].data):08x}" for part in (_HEAD, _FUSION))
    calibration = tuple(_FUSION["calibration"].tolist())

    def __init__(self, settings: Settings) -> None:
        self._encoder = early_encoder(settings)
        self._pieces: AudioMemo[_Piece] = AudioMemo(_REMEMBERED_S)
        self._latest: AudioMemo[Callable[[], list[Samples]]] = AudioMemo(0)
        self.fusion = _FUSION
        """The centre and the projection for the network's rows. Training replaces them."""

    def voice_prints(self, samples: Samples, spans: _Spans) -> Samples:
        encoded = (self.means(samples, spans) - _HEAD["center"]) @ _HEAD["projection"]
        heard = (self.heard(samples, spans) - self.fusion["center"]) @ self.fusion["projection"]
        return np.hstack(
            [unit(encoded) * (1 - _NETWORK_SHARE) ** 0.5, unit(heard) * _NETWORK_SHARE**0.5]
        )

    def agitation(self, samples: Samples) -> float:
        [mean] = self.means(samples, [(0, len(samples))])
        return float((mean - _HEAD["center"]) @ _HEAD["agitation"])

    def means(self, samples: Samples, spans: _Spans) -> Samples:
        """The weighted mean of the encoder's frames in each span, which is the head's input."""
        parts, weights = self._cut(samples, spans, STEP)
        power = np.concatenate([part.power for part in parts])
        for row in weights:
            row[row > 0] = _frame_weights(power[row > 0])
        return weights @ np.concatenate([part.encoded for part in parts])

    def heard(self, samples: Samples, spans: _Spans) -> Samples:
        """The network's description of each span, at a length of 1."""
        parts, inside = self._cut(samples, spans, 2 * network.HOP)
        energies, attention = map(np.concatenate, zip(*(p.heard for p in parts), strict=True))
        units = network.pooled(energies, inside * attention)
        return unit((units - _NETWORK["center"]) @ _NETWORK["projection"])

    def _cut(self, samples: Samples, spans: _Spans, step: int) -> tuple[list[_Piece], Samples]:
        """The pieces, and a row for each span with a 1 for each frame of `step` samples in it."""
        cut = self._latest.get(samples, lambda: cache(lambda: pieces(samples.copy())))()
        ends = pairwise(np.cumsum([0, *map(len, cut)]))
        starts = np.concatenate([np.arange(*pair, step) for pair in ends])
        inside = [(starts + step > start) & (starts < end) for start, end in spans]
        return list(map(self._piece, cut)), np.array(inside, np.float32)

    def _piece(self, samples: Samples) -> _Piece:
        return self._pieces.get(samples, lambda: _Piece(self._encoder, samples))


def _frame_weights(power: Samples) -> Samples:
    """Weights that add up to 1. Half of that is shared by all frames, and half by the loud ones.

    Quiet frames hold more of the room, but also breath and consonants, which mood changes least.
    """
    below_db = 10 * np.log10(power / np.quantile(power, 0.95))
    loud = 1 + np.tanh((below_db - _QUIET_DB) / (2 * _SOFTNESS_DB))
    return (loud / loud.sum() + 1 / len(power)) / 2
