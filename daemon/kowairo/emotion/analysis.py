"""The emotion stage: samples and words to valence and arousal."""

from dataclasses import dataclass, replace

import numpy as np

from kowairo.config import Settings
from kowairo.emotion.extraction import Alignment, Extractor, joined
from kowairo.emotion.labels import label
from kowairo.emotion.model import recentred
from kowairo.emotion.storage import load_model
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Samples
from kowairo.pipeline.results import Emotion, Observation
from kowairo.prosody.normalization import Combination, normalize


@dataclass(frozen=True)
class Explanation:
    """Every step for one utterance."""

    contours: Samples
    """The utterance's, shape (frames, 32)."""
    reference_samples: Samples
    """Empty if there is no reference."""
    alignment: Alignment | None
    combination: Combination
    normalized: Samples
    """`contours` after normalisation."""
    emotion: Emotion


class EmotionStage:
    """Holds the model, and the embedder and voice that it names. For one thread."""

    def __init__(self, settings: Settings) -> None:
        self._model = load_model(settings.model)
        features = self._model.description.features
        self._combination = features.combination
        try:
            self._extractor = Extractor(features, settings)
        except KowairoError as error:
            if type(error) is not KowairoError:  # a model that can be pulled
                raise
            raise KowairoError(
                f"cannot feed the emotion model {settings.model}: {error}"
            ) from error
        self.notices = self._extractor.notices
        """What the user should be told about this set-up."""
        probe = self._extractor.observe(np.zeros(RATE // 10, np.float32))
        if len(joined(probe.contours, probe.embedding)) != len(self._model.plain.space.center):
            raise KowairoError(
                f"cannot feed the emotion model {settings.model}: its embedder now gives "
                "another number of values; train it again"
            )

    def observe(self, samples: Samples) -> Observation:
        """All that needs no text, so that it can run beside recognition."""
        observation = self._extractor.observe(samples)
        speech = bool(samples.any()) and self._model.is_speech(observation.embedding)
        return replace(observation, speech=speech)

    def estimate(
        self, observation: Observation, text: str, neutral: tuple[float, float] | None = None
    ) -> Emotion:
        """The final result. `neutral` is the speaker's mean estimate on calm speech."""
        alignment = self._extractor.align(observation, text)
        return self._emotion(observation, alignment, neutral)

    def partial(
        self, samples: Samples, neutral: tuple[float, float] | None = None
    ) -> Emotion | None:
        """An estimate from the sound alone; None if it is not speech."""
        observation = self.observe(samples)
        return self._emotion(observation, None, neutral) if observation.speech else None

    def prefetch(self, text: str) -> None:
        """Render a listed phrase's reference ahead of need."""
        self._extractor.prefetch(text)

    def explain(
        self, samples: Samples, text: str, neutral: tuple[float, float] | None = None
    ) -> Explanation:
        """The result of `observe` and `estimate`, with the steps between."""
        observation = self.observe(samples)
        alignment = self._extractor.align(observation, text)
        return Explanation(
            observation.contours,
            self._extractor.read_aloud(text if alignment else ""),
            alignment,
            self._combination,
            self._normalized(observation, alignment),
            self._emotion(observation, alignment, neutral),
        )

    def _normalized(self, observation: Observation, alignment: Alignment | None) -> Samples:
        if alignment is None:
            return observation.contours
        return normalize(observation.contours, alignment.warped, self._combination)

    def _emotion(
        self,
        observation: Observation,
        alignment: Alignment | None,
        neutral: tuple[float, float] | None,
    ) -> Emotion:
        features = joined(self._normalized(observation, alignment), observation.embedding)
        normalized = alignment is not None
        points, confidences = self._model.estimator(normalized).estimate(
            features[None], [observation.moments], np.array([observation.quality], np.float32)
        )
        point = recentred(points[0], np.array(neutral or 0, np.float32))
        valence, arousal, confidence = (round(float(x), 4) for x in (*point, confidences[0]))
        return Emotion(
            valence, arousal, label(valence, arousal, confidence), confidence, normalized
        )
