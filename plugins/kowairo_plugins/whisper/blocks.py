"""The embeddings of audio with no silence after it, for the stored models that name them."""

from collections.abc import Callable, Sequence

import numpy as np

from kowairo.config import Settings
from kowairo.interfaces import Samples
from kowairo.models import store
from kowairo_plugins.whisper.embedder import TAPS
from kowairo_plugins.whisper.encoder import early_encoder, standardized
from kowairo_plugins.whisper.runtime import load_graph
from kowairo_plugins.whisper.spectrogram import unpadded

BASE_TAPS = (1, 3)
"""Block 3 knows most about emotion, and block 1 carries it to other languages best."""
BASE_FILE = "embedder-{}.onnx"


class SmallEmbedder:
    """768 layer-normalised values every 20 ms from each of Whisper small's blocks 3, 4 and 6."""

    def __init__(self, settings: Settings) -> None:
        self._encoder = early_encoder(settings)

    def embed(self, samples: Samples) -> Samples:
        return _embed(self._encoder.bare_step, TAPS, samples)


class BaseEmbedder:
    """512 layer-normalised values every 20 ms from each of Whisper base's blocks 1 and 3."""

    def __init__(self, settings: Settings) -> None:
        folder = store.locate("whisper-base")
        files = ["0.onnx", *map(BASE_FILE.format, range(1, max(BASE_TAPS) + 1))]
        self._graphs = [load_graph(folder / file, threads=1) for file in files]

    def embed(self, samples: Samples) -> Samples:
        return _embed(self._step, BASE_TAPS, samples)

    def _step(self, block: int, state: Samples) -> Samples:
        return self._graphs[block].run(None, {"x": state[None]})[0][0]


def _embed(
    step: Callable[[int, Samples], Samples], taps: Sequence[int], samples: Samples
) -> Samples:
    pieces = []
    for state in unpadded(samples):
        kept = []
        for block in range(max(taps) + 1):
            state = step(block, state)
            if block in taps:
                kept.append(standardized(state))
        pieces.append(np.hstack(kept))
    return np.concatenate(pieces)
