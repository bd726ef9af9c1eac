"""How one voice's emotion moves, and what it sounds like when it is calm."""

import math

import numpy as np

from kowairo.emotion.results import Baseline, Embedding, Emotion
from kowairo.speakers.results import Mood

_PRESENT_MEMORY = 0.6  # At each utterance, the mood keeps this share of the earlier ones' weight.
_PAST_MEMORY = 0.9  # The same for the slower average that the trend is measured from.
_HALF_LIFE_S = 300.0  # Silence makes both averages forget, too.

_CALM_CONFIDENCE = 0.7
_CALM_RADIUS = 0.25  # A clearly calm utterance is at most this far from the middle of the plane.
_CALM_MEMORY = 20  # A learned baseline follows about this many of the latest calm utterances.


class MoodAverage:
    """A quick and a slow moving average of valence and arousal. The trend is their difference."""

    def __init__(self) -> None:
        self._points = np.zeros((2, 2))
        self._weights = np.zeros((2, 1))
        self._updated = 0.0

    def add(self, emotion: Emotion, now: float) -> Mood | None:
        """The mood after this estimate, or None while no estimate has had any confidence."""
        if emotion.confidence > 0:
            fading = 0.5 ** (max(now - self._updated, 0) / _HALF_LIFE_S)
            self._weights = self._weights * fading * [[_PRESENT_MEMORY], [_PAST_MEMORY]] + 1
            self._points += ([emotion.valence, emotion.arousal] - self._points) / self._weights
            self._updated = now
        if not self._weights.any():
            return None
        present, past = self._points
        return Mood(*(round(float(value), 4) + 0.0 for value in (*present, *(present - past))))


def with_calm(baseline: Baseline | None, embedding: Embedding, emotion: Emotion) -> Baseline | None:
    """A visitor's baseline after an utterance, which counts only if it is clearly calm.

    Someone who arrives angry therefore has no baseline, and is not measured against their anger.
    """
    calm = emotion.label == "neutral" and emotion.confidence >= _CALM_CONFIDENCE
    if not calm or math.hypot(emotion.valence, emotion.arousal) > _CALM_RADIUS:
        return baseline
    if not embedding.mean.size:
        return baseline
    # A model that was trained again may have another embedder.
    if not baseline or baseline.embedding is None or len(baseline.embedding) != len(embedding.mean):
        return Baseline(embedding.mean, 1)
    count = min(baseline.utterances + 1, _CALM_MEMORY)
    return Baseline(baseline.embedding + (embedding.mean - baseline.embedding) / count, count)
