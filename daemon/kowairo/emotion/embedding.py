"""An utterance's embedding, and whether it is speech. This runs beside the recogniser."""

from contextlib import nullcontext
from threading import Lock

import numpy as np

from kowairo.config import Settings
from kowairo.emotion.features import Features, moments, scaled
from kowairo.emotion.results import Embedding
from kowairo.emotion.storage import feeding, load_front_end
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Embedder, Samples, load_plugin


def is_speech(mean: Samples, head: Samples | None) -> bool:
    """The verdict of a model's `speech` weights on the mean of an embedding."""
    return head is None or bool(mean @ head[:-1] + head[-1] >= 0)


class EmbeddingExtractor:
    """The embedder and the speech head of `settings.model`. Several threads may call it.

    Training passes `features` in place of a model. Everything but silence is then speech.
    """

    name: str
    """The embedder's name, by which a stored baseline is keyed; empty if there is none."""

    def __init__(self, settings: Settings, features: Features | None = None) -> None:
        self._head: Samples | None = None
        width = None
        if features is None:
            features, self._head, width = load_front_end(settings.model)
        self.name = features.embedder or ""
        self._embedder: Embedder | None = None
        with feeding(settings.model):
            if self.name:
                self._embedder = load_plugin("embedders", self.name)(settings)
            shared = getattr(self._embedder, "shares_encoder", False)
            self._level = None if shared else features.level_db
            # An embedder that shares the encoder serves all the recogniser's lanes at once.
            self._lock = nullcontext() if shared else Lock()
            if width and self._frames(np.zeros(RATE // 10, np.float32)).shape[1] != width:
                raise KowairoError("its embedder gives another number of values; train it again")

    def embed(self, samples: Samples) -> Embedding:
        """The embedding of a whole utterance, or of the part that has been heard so far."""
        frames = self._frames(samples)
        mean = frames.mean(0)
        return Embedding(mean, moments(frames), bool(samples.any()) and is_speech(mean, self._head))

    def _frames(self, samples: Samples) -> Samples:
        if self._embedder is None:
            return np.empty((1, 0), np.float32)
        with self._lock:
            return self._embedder.embed(scaled(samples, self._level))
