"""Fitting the voice printer's linear parts: regularised discriminants, and agitation."""

import numpy as np
import scipy.linalg
from numpy.typing import NDArray
from sklearn.linear_model import Ridge

from kowairo.interfaces import Samples

Labels = NDArray[np.str_]

DIMENSIONS = 384
_RIDGE = 3000.0  # The penalty on the agitation weights, for inputs of unit variance.
_FEWEST_IN_GROUP = 8  # The mean of a group with fewer speakers says too little about the group.
_SURE_CLIPS = 6  # A speaker's mean over this many clips gets half the weight of a certain one.
# A direction's ratio is its variance between people over its variance within one person.
_WEAK_RATIO = 0.6  # At this ratio a direction has half the weight of a certain one.
_STRONG_RATIO = 0.8  # Stronger ones are scaled down, or all people of one sex would look alike.


def fit_head(
    means: Samples, speakers: Labels, groups: Labels, weights: Samples, shrinkage: float
) -> tuple[Samples, Samples]:
    """The centre and the projection under which one person's clips lie closest together.

    `means` has a row for each clip. A group is one language of one corpus. What differs between
    groups counts as noise, like what differs between one person's clips. Otherwise the head
    would tell microphones and languages apart, and all the people of one home would look alike.
    `shrinkage` times the mean variance is added to that of every direction.
    """
    center, scale = means.mean(0), means.std(0)
    clips = (means - center) / scale
    people, person_of, counts = _means_by(clips, speakers)
    first_clips = np.unique(person_of, return_index=True)[1]
    group_means, group_of, sizes = _means_by(people, groups[first_clips])

    within = _scatter(clips - people[person_of], weights)
    large = group_means[sizes >= _FEWEST_IN_GROUP]
    within += _scatter(large - large.mean(0), np.ones(len(large), np.float32))
    within += shrinkage * within.diagonal().mean() * np.eye(len(within), dtype=np.float32)
    certainty = (counts / (counts + _SURE_CLIPS)).astype(np.float32)
    between = _scatter(people - group_means[group_of], certainty) * certainty.mean()

    ratios, directions = scipy.linalg.eigh(between, within)
    ratios, directions = np.maximum(ratios[-DIMENSIONS:], 0), directions[:, -DIMENSIONS:]
    gains = ratios / (ratios + _WEAK_RATIO) / np.maximum(ratios / _STRONG_RATIO, 1)
    return center, directions / scale[:, None] * np.sqrt(gains)


def fit_agitation(means: Samples, speakers: Labels, agitated: NDArray[np.bool_]) -> Samples:
    """Weights whose output rises by 1 from a person's other clips to their `agitated` ones."""
    scale = means.std(0)
    table = np.column_stack([means / scale, agitated]).astype(np.float32)
    people, person_of, _ = _means_by(table, speakers)
    table -= people[person_of]
    return Ridge(_RIDGE).fit(table[:, :-1], table[:, -1]).coef_ / scale


def _means_by(rows: Samples, labels: Labels) -> tuple[Samples, NDArray[np.intp], NDArray[np.intp]]:
    """The mean row for each label, each row's index into those, and each label's count."""
    _, index, counts = np.unique(labels, return_inverse=True, return_counts=True)
    sums = np.zeros((len(counts), rows.shape[1]), np.float32)
    np.add.at(sums, index, rows)
    return (sums / counts[:, None]).astype(np.float32), index, counts


def _scatter(deviations: Samples, weights: Samples) -> Samples:
    return (deviations.T * weights) @ deviations / weights.sum()
