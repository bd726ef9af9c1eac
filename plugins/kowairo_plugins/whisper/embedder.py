"""A lighter speech embedding, from Whisper base, for the stored models that name it."""

import numpy as np

from kowairo.config import Settings
from kowairo.interfaces import Samples
from kowairo.models import store
from kowairo_plugins.whisper import encoder
from kowairo_plugins.whisper.spectrogram import unpadded

BLOCKS = (1, 3)
"""Block 3 knows most about emotion, and block 1 carries it to other languages best.

CTranslate2 gives only an encoder's last output, so each is a model of its own.
"""


class WhisperEmbedder:
    """512 layer-normalised values a block every 20 ms, from audio that is not padded."""

    def __init__(self, settings: Settings) -> None:
        folder = store.locate("whisper-base")
        self._models = [encoder.load(folder / f"encoder-{n}", threads=1) for n in BLOCKS]

    def embed(self, samples: Samples) -> Samples:
        pieces = [
            np.hstack([np.array(model.encode(encoder.view(piece)))[0] for model in self._models])
            for piece in unpadded(samples)
        ]
        return np.concatenate(pieces)
