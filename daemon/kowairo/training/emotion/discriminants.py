"""Finding the directions in which emotion moves a voice and calm voices do not differ.

This is Fisher's linear discriminant, with two changes. An emotion's mean is the change from the
same actor's calm voice, so no microphone or language can stand for it. The covariance is that of
many calm speakers, so whatever sets those apart counts for little.
"""

from dataclasses import dataclass

import numpy as np
import scipy.linalg
from numpy.typing import NDArray

from kowairo.emotion.classifier import EMOTIONS
from kowairo.emotion.labels import VARIANTS
from kowairo.interfaces import Samples

IMPOSSIBLE = -30.0
"""The log odds of a label that the data lacks."""

_RIDGE = 6.0  # beside a variance of about 1 for each value of the embedding
_EMOTION_SCATTER = 0.6  # what it counts for, beside calm speech's, that actors differ in an emotion
_VARIANT_ODDS = 0.1  # of a variant against its label, before the voice is heard


@dataclass(frozen=True)
class Lessons:
    """What a discriminant learns from. Each array has a row for each example."""

    points: Samples
    """The principal components of the embedding, as the discriminant will get them."""
    changes: Samples
    """How far each lies from its speaker's calm voice."""
    slowing: Samples
    """For a slowed copy, how far it lies from its original, scaled by its importance; else 0."""
    words: NDArray[np.str_]
    """The right label."""
    kinds: NDArray[np.str_]
    """The one of `labels.BASIC` that the right label is, or is a variant of."""
    weights: Samples


def fit_directions(lessons: Lessons, rows: NDArray[np.bool_]) -> tuple[Samples, Samples]:
    """The directions and offsets of a `Discriminant`, learned from `rows` alone."""
    weights = lessons.weights * rows
    center, covariance = _moments(lessons.points, weights * (lessons.kinds == "neutral"))
    slowed = lessons.slowing[rows & lessons.slowing.any(1)]
    covariance += slowed.T @ slowed / max(len(slowed), 1) + _RIDGE * np.eye(len(center))
    means = {"neutral": np.zeros_like(center)}
    for word in EMOTIONS:
        means[word], scatter = _moments(lessons.changes, weights * (lessons.kinds == word))
        covariance += scatter * (_EMOTION_SCATTER / len(EMOTIONS))
    factor = scipy.linalg.cho_factor(covariance)

    directions, offsets = [], []
    for word in EMOTIONS:
        direction = scipy.linalg.cho_solve(factor, means[word])
        directions.append(direction / np.sqrt(max(direction @ means[word], 1e-12)))
        offsets.append(-center @ directions[-1])
    for variant, word in VARIANTS.items():
        own = weights * (lessons.words == variant)
        mean = _moments(lessons.changes, own)[0] if own.any() else means[word]
        directions.append(scipy.linalg.cho_solve(factor, mean - means[word]))
        prior = np.log(_VARIANT_ODDS) if own.any() else IMPOSSIBLE
        offsets.append(prior - (center + (mean + means[word]) / 2) @ directions[-1])
    return np.array(directions, np.float32).T, np.array(offsets, np.float32)


def _moments(points: Samples, weights: Samples) -> tuple[Samples, Samples]:
    """The weighted mean and covariance. Both are zero if no row has any weight."""
    points, shares = points[weights > 0], weights[weights > 0] / (weights.sum() or 1)
    mean = shares @ points
    scaled = (points - mean) * np.sqrt(shares)[:, None]
    return mean, scaled.T @ scaled
