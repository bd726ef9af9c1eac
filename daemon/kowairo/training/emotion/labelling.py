"""Fitting the classifier: a discriminant for strangers, and one for people with a baseline."""

from dataclasses import replace

import numpy as np

from kowairo.emotion.classifier import (
    Classifier,
    Discriminant,
    Doubt,
    Labelling,
)
from kowairo.emotion.labels import BASIC, VARIANTS, label
from kowairo.interfaces import Samples
from kowairo.training.corpora.categories import PLACES
from kowairo.training.corpora.degradation import slowed
from kowairo.training.emotion.calibration import fit_calibration
from kowairo.training.emotion.calm_voices import CalmVoices
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.emotion.discriminants import Lessons, fit_directions
from kowairo.training.emotion.space import principal_axes
from kowairo.training.evaluation.folds import grouped

_COMPONENTS = 512
_COPY_WEIGHT = 0.6  # with less, noise and echo are taken for sadness
_OTHER_CATEGORY_WEIGHT = 0.02  # learning fear as anger costs recall at the same rate of false anger
_LEAST_AGREEMENT = 0.1


def fit_classifier(data: Dataset, labelling: Labelling, usual_novelty: float) -> Classifier:
    """A classifier for the categories of `data`. A row without one is labelled by its ratings."""
    embeddings = data.measured("embedding")
    words = np.array([label(*PLACES.get(e.clip.emotion) or e.target or ()) for e in data.examples])
    kinds = np.array([VARIANTS.get(word, word) for word in words])
    weights = _weights(data)
    known = weights * data.calm if data.calm.any() else weights
    calm = known @ embeddings / known.sum()
    parts = np.arange(len(calm)) * len(labelling.emphasis) // len(calm)
    basis = principal_axes(embeddings, _COMPONENTS, np.array(labelling.emphasis, "f4")[parts])
    points = (embeddings - calm) @ basis
    voices = CalmVoices(data, points)
    lessons = Lessons(points, voices.changes(), _slowing(data, points), words, kinds, weights)

    def discriminant(lessons: Lessons, doubt: Doubt) -> Discriminant:
        slowing = lessons.slowing * np.float32(doubt.slowing**0.5)
        lessons = replace(lessons, slowing=slowing)
        directions, offsets = fit_directions(lessons, np.ones(len(data), bool))
        directions = basis @ directions
        calibration = fit_calibration(data, lessons, doubt)
        return Discriminant(directions, offsets - calm @ directions, calibration)

    stranger = personal = discriminant(lessons, labelling.stranger)
    shifted, has_baseline = voices.with_baselines()
    if set(kinds[has_baseline]) == set(kinds):
        own = replace(lessons, points=shifted, weights=weights * has_baseline)
        personal = discriminant(own, labelling.personal)
    return Classifier(stranger, personal, calm, usual_novelty)


def _weights(data: Dataset) -> Samples:
    """What each row counts for in its category.

    Calm speech counts more by speakers than by clips. Acting counts as far as listeners heard it,
    which the rating's reach towards its category's place tells.
    """
    emotions, copy = data.column("emotion"), np.array([bool(e.change) for e in data.examples])
    places = np.array([PLACES.get(emotion, (0, 0)) for emotion in emotions])
    reach = (data.targets * places).sum(1) / np.maximum((places**2).sum(1), 1e-6)
    weights = np.clip(reach, _LEAST_AGREEMENT, 1) ** 2
    cells = np.unique(np.char.add(data.corpora, emotions), return_inverse=True)[1]
    weights /= (np.bincount(cells, weights) / np.bincount(cells))[cells]
    speakers = grouped(data.speakers, len(data))
    clips = np.maximum(np.bincount(speakers, data.calm & ~copy), 1)[speakers]
    weights *= np.where(data.calm, clips**-0.5, 1) * np.where(copy, _COPY_WEIGHT, 1)
    weights *= np.where(np.isin(emotions, BASIC), 1, _OTHER_CATEGORY_WEIGHT)
    return weights.astype(np.float32)


def _slowing(data: Dataset, points: Samples) -> Samples:
    """For each slowed copy, how far it lies from its original. The other rows are zero."""
    originals = {one.clip.path: row for row, one in enumerate(data.examples) if not one.change}
    sources = [
        originals.get(one.clip.path, row) if getattr(one.change, "func", None) is slowed else row
        for row, one in enumerate(data.examples)
    ]
    return points - points[sources]
