"""From an utterance's prosody, embedding and words to its emotion."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kowairo.config import Settings
from kowairo.emotion.confidence import quality
from kowairo.emotion.features import Features, scaled
from kowairo.emotion.labels import WORDS
from kowairo.emotion.model import Model
from kowairo.emotion.references import Alignment, References
from kowairo.emotion.results import Baseline, Embedding, Emotion, Observation
from kowairo.emotion.storage import feeding, load_model
from kowairo.interfaces import Samples
from kowairo.prosody.contours import contours
from kowairo.prosody.functionals import feature_vector
from kowairo.prosody.groups import Combination
from kowairo.prosody.normalization import normalize


@dataclass(frozen=True)
class Explanation:
    """Every step for one utterance."""

    contours: Samples
    """The utterance's contours, shape (frames, 32)."""
    reference_samples: Samples
    """Empty if there is no reference."""
    alignment: Alignment | None
    combination: Combination
    normalized: Samples
    """`contours` after normalisation."""
    emotion: Emotion


class EmotionAnalyzer:
    """The estimators of `settings.model`, and the voices that it names. For one thread.

    Training passes `features` in place of a model, and only observes and aligns.
    An empty `language` stands for the first one of the settings.
    """

    notices: list[str]
    """What the user should be told about this set-up."""

    def __init__(self, settings: Settings, features: Features | None = None) -> None:
        self._settings = settings
        self._features = features or self._model.description.features
        self._references = References(self._features)
        with feeding(settings.model):
            self.notices = [
                f"there is no reference voice for the language {language!r}, "
                "so emotion is estimated without normalisation"
                for language in settings.languages
                if self._references.synthesizer(language) is None
            ]

    @cached_property
    def _model(self) -> Model:
        return load_model(self._settings.model)

    def observe(self, samples: Samples) -> Observation:
        """All that needs no text, so that it can run beside recognition."""
        return Observation(contours(scaled(samples, self._features.level_db)), quality(samples))

    def align(self, observation: Observation, text: str, language: str = "") -> Alignment | None:
        """The neutral reading of `text`, laid along the utterance; None if there can be none."""
        return self._references.align(observation.contours, text, self._language(language))

    def estimate(
        self,
        observation: Observation,
        embedding: Embedding,
        text: str = "",
        language: str = "",
        baseline: Baseline | None = None,
    ) -> Emotion:
        """The utterance's emotion. Without `text`, it comes from the sound alone."""
        alignment = self.align(observation, text, language)
        return self._emotion(observation, embedding, alignment, baseline)

    def prefetch(self, text: str, language: str = "") -> None:
        """Render a listed phrase's reference ahead of need."""
        self._references.prefetch(text, self._language(language))

    def explain(
        self,
        observation: Observation,
        embedding: Embedding,
        text: str = "",
        language: str = "",
        baseline: Baseline | None = None,
    ) -> Explanation:
        """The result of `estimate`, with the steps that lead to it."""
        alignment = self.align(observation, text, language)
        return Explanation(
            observation.contours,
            self._references.read_aloud(text if alignment else "", self._language(language)),
            alignment,
            self._features.combination,
            self._normalized(observation, alignment),
            self._emotion(observation, embedding, alignment, baseline),
        )

    def _language(self, language: str) -> str:
        return language or self._settings.first_language

    def _normalized(self, observation: Observation, alignment: Alignment | None) -> Samples:
        if alignment is None:
            return observation.contours
        return normalize(observation.contours, alignment.warped, self._features.combination)

    def _emotion(
        self,
        observation: Observation,
        embedding: Embedding,
        alignment: Alignment | None,
        baseline: Baseline | None,
    ) -> Emotion:
        prosody = feature_vector(self._normalized(observation, alignment))
        features = np.concatenate([prosody, embedding.mean])
        normalized = alignment is not None
        qualities = np.array([observation.quality], np.float32)
        found = self._model.estimate(
            normalized, features[None], [embedding.moments], qualities, [baseline]
        )
        valence, arousal, confidence, *probabilities = (
            round(float(value), 4)
            for value in (*found.points[0], found.confidences[0], *found.probabilities[0])
        )
        return Emotion(
            valence,
            arousal,
            str(found.labels[0]),
            confidence,
            normalized,
            dict(zip(WORDS, probabilities, strict=False)),
            bool(found.personal[0]),
        )
