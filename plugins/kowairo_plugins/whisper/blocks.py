"""The embeddings of audio with no silence after it, for the stored models that name them."""

from collections.abc import Sequence

import numpy as np

from kowairo.config import Settings
from kowairo.interfaces import Samples
from kowairo.models import store
from kowairo_plugins.whisper.embedder import TAPS
from kowairo_plugins.whisper.encoder import Encoder, early_encoder, shared_encoder, standardized
from kowairo_plugins.whisper.spectrogram import unpadded

_BASE_TAPS = (1, 3)  # Block 3 knows most about emotion, and block 1 carries it to other languages.


class SmallEmbedder:
    """768 layer-normalised values every 20 ms from each of Whisper small's blocks 3, 4 and 6."""

    def __init__(self, settings: Settings) -> None:
        self._encoder = early_encoder(settings)

    def embed(self, samples: Samples) -> Samples:
        return _embed(self._encoder, TAPS, samples)


class BaseEmbedder:
    """512 layer-normalised values every 20 ms from each of Whisper base's blocks 1 and 3."""

    def __init__(self, settings: Settings) -> None:
        self._encoder = shared_encoder(store.locate("whisper-base"), settings.threads)
        self._encoder.load(max(_BASE_TAPS))

    def embed(self, samples: Samples) -> Samples:
        return _embed(self._encoder, _BASE_TAPS, samples)


def _embed(encoder: Encoder, taps: Sequence[int], samples: Samples) -> Samples:
    pieces = []
    for state in unpadded(samples):
        kept = []
        for block in range(max(taps) + 1):
            state = encoder.step(block, state, silence=False)
            if block in taps:
                kept.append(standardized(state))
        pieces.append(np.hstack(kept))
    return np.concatenate(pieces)
