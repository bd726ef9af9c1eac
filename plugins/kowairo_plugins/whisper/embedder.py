"""The speech embedding: the output of the Whisper encoder's early blocks."""

import numpy as np

from kowairo.config import Settings
from kowairo.interfaces import Samples
from kowairo.models import store
from kowairo_plugins.whisper import encoder


class WhisperEmbedder:
    """512 layer-normalised values every 20 ms, from audio that is not padded."""

    def __init__(self, settings: Settings) -> None:
        self._model = encoder.load(store.locate("whisper-base") / "encoder", threads=1)

    def embed(self, samples: Samples) -> Samples:
        pieces = np.array_split(samples, max(1, -(-len(samples) // encoder.LONGEST)))
        return np.concatenate([self._embed(piece) for piece in pieces])

    def _embed(self, samples: Samples) -> Samples:
        length = max(len(samples), 4 * encoder.HOP)
        return np.array(encoder.encode(self._model, samples, length))[0]
