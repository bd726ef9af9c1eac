"""Sorting a speaker's utterances into categories without labels."""

from collections.abc import Sequence

import numpy as np

from kowairo.hmm.mllr import Statistics, regression_classes
from kowairo.hmm.model import AcousticModel, Floats, Integers

MOST_CLUSTERS = 6

_SMALLEST = 4  # A cluster has at least this many utterances.
_COMPONENTS = 6
_SEPARATION = 0.25  # Kaufman and Rousseeuw: a lower mean silhouette means no real structure


def residuals(model: AcousticModel, means: Floats, seen: Statistics) -> Floats:
    """How one utterance departs from `means` in each regression class, in standard deviations."""
    classes = regression_classes(model)
    members = (classes == np.unique(classes)[:, None]).astype(np.float32)
    departures = (seen.sums - seen.counts[:, :, None] * means) / np.sqrt(model.variances)
    frames = members @ seen.counts.sum(axis=1) + 10  # shrinks the classes that were hardly heard
    return (members @ departures.sum(axis=1) / frames[:, None]).ravel()


def cluster(descriptions: Sequence[Floats]) -> Integers:
    """Each description's cluster, from the k-means partition with the best silhouette."""
    best, best_score = np.zeros(len(descriptions), np.int32), _SEPARATION
    centred = np.array(descriptions) - np.mean(descriptions, axis=0)
    points = centred @ np.linalg.svd(centred, full_matrices=False)[2][:_COMPONENTS].T
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    random = np.random.default_rng(0)
    for count in range(2, min(MOST_CLUSTERS, len(points) // _SMALLEST) + 1):
        _, found = min((_k_means(points, count, random) for _ in range(20)), key=lambda x: x[0])
        if np.bincount(found, minlength=count).min() >= _SMALLEST:
            score = _silhouette(distances, found)
            if score > best_score:
                best, best_score = found, score
    return best


def _k_means(points: Floats, count: int, random: np.random.Generator) -> tuple[float, Integers]:
    centres = points[random.choice(len(points), count, replace=False)]
    for _ in range(12):
        squares = np.square(points[:, None] - centres).sum(axis=2)
        found = squares.argmin(axis=1).astype(np.int32)
        members = found == np.arange(count)[:, None]
        centres = members @ points / np.maximum(members.sum(axis=1), 1)[:, None]
    return float(squares.min(axis=1).sum()), found


def _silhouette(distances: Floats, found: Integers) -> float:
    members = found[:, None] == np.arange(found.max() + 1)
    means = distances @ members / (members.sum(axis=0) - members)
    own, nearest = means[members], np.where(members, np.inf, means).min(axis=1)
    return float(np.mean((nearest - own) / np.maximum(np.maximum(own, nearest), 1e-9)))
