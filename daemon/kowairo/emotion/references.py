"""The neutral reference: a synthetic reading of an utterance's words, aligned with it."""

import logging
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kowairo.emotion.features import ANY_LANGUAGE, Features, Voice, scaled
from kowairo.errors import KowairoError
from kowairo.interfaces import Samples, Synthesizer, load_plugin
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
    """The reference's own contours."""
    path: WarpingPath
    warped: Samples
    """The reference's contours at each frame of the utterance."""


class References:
    """The voices that `features` names, each loaded when it is first needed. For one thread."""

    def __init__(self, features: Features) -> None:
        self._features = features
        self._synthesizers: dict[str, Synthesizer | None] = {}
        self._recent = lru_cache(_RECENT)(self._reference)
        self._prefetched: dict[tuple[str, str], Samples | None] = {}

    def synthesizer(self, language: str) -> Synthesizer | None:
        """The voice that reads this language; None if there is none."""
        if language not in self._synthesizers:
            self._synthesizers[language] = self._load(language)
        return self._synthesizers[language]

    def align(self, spoken: Samples, text: str, language: str) -> Alignment | None:
        """The reading of `text`, aligned with the contours `spoken`; None if there is none."""
        if not text:
            return None
        key = text, language
        try:
            reference = self._prefetched[key] if key in self._prefetched else self._recent(*key)
        except Exception as error:  # its message may quote the speech, which is private
            log.warning("the reference voice failed (%s)", type(error).__name__)
            return None
        if reference is None:
            return None
        path = align(spoken, reference)
        return Alignment(reference, path, warp(reference, path))

    def prefetch(self, text: str, language: str) -> None:
        """Render a reference now, and keep it for good."""
        if (text, language) not in self._prefetched and len(self._prefetched) < _PREFETCHED:
            self._prefetched[text, language] = self._reference(text, language)

    def read_aloud(self, text: str, language: str) -> Samples:
        """The reference's samples; none if there is no voice or nothing to pronounce."""
        voice, synthesizer = self._voice(language), self.synthesizer(language)
        if not (voice and synthesizer) or not 0 < len(text.strip()) <= _LONGEST_TEXT:
            return np.empty(0, np.float32)
        return scaled(synthesizer.synthesize(text, voice.speed), self._features.level_db)

    def _voice(self, language: str) -> Voice | None:
        voices = self._features.voices
        return voices.get(language, voices.get(ANY_LANGUAGE))

    def _load(self, language: str) -> Synthesizer | None:
        if (voice := self._voice(language)) is None:
            return None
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
        return None

    def _reference(self, text: str, language: str) -> Samples | None:
        samples = self.read_aloud(text, language)
        return contours(samples) if samples.any() else None
