"""Samples and text to an estimator's input. The daemon and training both come through here."""

import logging
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kowairo.config import Settings
from kowairo.emotion.confidence import quality
from kowairo.emotion.features import ANY_LANGUAGE, Features, Voice, moments, prosody, scaled
from kowairo.errors import KowairoError
from kowairo.interfaces import Embedder, Samples, Synthesizer, load_plugin
from kowairo.pipeline.results import Observation
from kowairo.prosody.contours import contours
from kowairo.prosody.dtw import WarpingPath
from kowairo.prosody.normalization import align, warp

log = logging.getLogger(__name__)

_RECENT = 128
_PREFETCHED = 2000
_LONGEST_TEXT = 1500  # characters: more than anyone says in a minute


@dataclass(frozen=True)
class Alignment:
    """A reference, laid along an utterance."""

    reference: Samples
    """Its own contours."""
    path: WarpingPath
    warped: Samples
    """Its contours at each frame of the utterance."""


def joined(contour_values: Samples, embedding: Samples) -> Samples:
    """An estimator's input: the 384 prosodic values, then the embedding."""
    return np.concatenate([prosody(contour_values), embedding])


class Extractor:
    """Holds the embedder and the reference voice that `features` names. For one thread."""

    def __init__(self, features: Features, settings: Settings) -> None:
        self._level = features.level_db
        self._embedder: Embedder | None = None
        if features.embedder:
            self._embedder = load_plugin("embedders", features.embedder)(settings)
        self.notices: list[str] = []
        """What the user should be told about this set-up."""
        self._voice = features.voices.get(settings.language, features.voices.get(ANY_LANGUAGE))
        self._synthesizer = self._load(self._voice, settings.language)
        self._recent = lru_cache(_RECENT)(self._reference)
        self._prefetched: dict[str, Samples | None] = {}

    def _load(self, voice: Voice | None, language: str) -> Synthesizer | None:
        if voice is not None:
            engine = load_plugin("synthesizers", voice.synthesizer)
            try:
                return engine(language, voice.name)
            except Exception as error:
                if voice.name:  # the model was trained on this very voice
                    raise KowairoError(
                        f"{voice.synthesizer} cannot load the voice {voice.name}: {error}"
                    ) from error
                if not isinstance(error, KowairoError):
                    raise
        self.notices.append(
            f"there is no reference voice for the language {language!r}, "
            "so emotion is estimated without normalisation"
        )
        return None

    def observe(self, samples: Samples) -> Observation:
        """All that can be measured without the words."""
        levelled = scaled(samples, self._level)
        frames = self._embedder.embed(levelled) if self._embedder else np.empty((1, 0), np.float32)
        return Observation(contours(levelled), frames.mean(0), moments(frames), quality(samples))

    def align(self, observation: Observation, text: str) -> Alignment | None:
        """The neutral reading of `text`, aligned; None if there can be none."""
        try:
            reference = self._prefetched[text] if text in self._prefetched else self._recent(text)
        except Exception as error:  # its message may quote the speech, which is private
            log.warning("the reference voice failed (%s)", type(error).__name__)
            return None
        if reference is None:
            return None
        path = align(observation.contours, reference)
        return Alignment(reference, path, warp(reference, path))

    def prefetch(self, text: str) -> None:
        """Render a reference now, and keep it for good."""
        if text not in self._prefetched and len(self._prefetched) < _PREFETCHED:
            self._prefetched[text] = self._reference(text)

    def read_aloud(self, text: str) -> Samples:
        """The reference's samples; none if there is no voice or nothing to pronounce."""
        if not (self._voice and self._synthesizer) or not 0 < len(text.strip()) <= _LONGEST_TEXT:
            return np.empty(0, np.float32)
        return scaled(self._synthesizer.synthesize(text, self._voice.speed), self._level)

    def _reference(self, text: str) -> Samples | None:
        samples = self.read_aloud(text)
        return contours(samples) if samples.any() else None
