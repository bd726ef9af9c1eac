"""From a discriminant's distances to probabilities that hold on speech that it never heard."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from kowairo.emotion.classifier import EMOTIONS, Doubt, calibration_terms
from kowairo.emotion.labels import BASIC
from kowairo.emotion.model import evidence
from kowairo.interfaces import Samples
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.emotion.discriminants import IMPOSSIBLE, Lessons, fit_directions
from kowairo.training.evaluation.folds import grouped, inner_folds

_SPEAKER_FOLDS = 5
_OTHER_DISTANCES = 0.5  # what one emotion's distance says of another differs from corpus to corpus
_PASSES = 4  # moving one label's threshold changes the others' shares a little


def fit_calibration(data: Dataset, lessons: Lessons, doubt: Doubt) -> Samples:
    """A logistic regression on the distances that each row gets when its fold is left out."""
    folds, distances = _folds(data, lessons), np.zeros((len(data), len(EMOTIONS)), np.float32)
    for fold in np.unique(folds):
        directions, offsets = fit_directions(lessons, folds != fold)
        scores = lessons.points[folds == fold] @ directions + offsets
        distances[folds == fold] = scores[:, : len(EMOTIONS)]
    lengths = [len(one.moments) for one in data.measurements]
    terms = calibration_terms(distances, evidence(data.measured("quality"), lengths))

    weights, present = lessons.weights.astype(float), sorted(set(lessons.kinds.tolist()))
    for own in (lessons.kinds == kind for kind in present):
        # A corpus counts as the square root of its size, since new speech is like none of them.
        corpora = grouped(data.corpora[own], len(data))
        weights[own] /= np.sqrt(np.bincount(corpora, weights[own]) + 1e-9)[corpora]
        weights[own] /= weights[own].sum()
    calibration = np.zeros((terms.shape[1], len(BASIC)), np.float32)
    calibration[-1] = np.where(np.isin(BASIC, present), 0, IMPOSSIBLE)
    if len(present) > 1:
        fitted = LogisticRegression(max_iter=500)
        fitted.fit(terms[:, :-1], lessons.kinds, weights / weights.mean())
        # Of two classes, scikit-learn scores only the second.
        columns = [BASIC.index(kind) for kind in present[-len(fitted.coef_) :]]
        calibration[:, columns] = np.vstack([fitted.coef_.T, fitted.intercept_])
    if doubt.false_alarms and (calm := data.calm).any():
        calibration[:-1] -= calibration[:-1, [BASIC.index("neutral")]]
        own_distance = np.array(EMOTIONS)[:, None] == np.array(BASIC)
        calibration[:-1] *= np.where(own_distance, 1, _OTHER_DISTANCES)
        shares = {word: share for word, share in doubt.false_alarms.items() if word in present}
        calibration[-1] += _prior_shifts(terms[calm] @ calibration, weights[calm], shares)
    calibration[-1, BASIC.index("angry")] -= np.log(doubt.anger_rarity)
    return calibration


def _prior_shifts(
    logits: Samples, weights: NDArray[np.float64], shares: Mapping[str, float]
) -> Samples:
    """What to add to each column of `logits`, so that each label leads in its share of the rows.

    This is the same as taking the label to be more or less common, so the probabilities stay
    calibrated for speech in which it is.
    """
    shifts = np.zeros(len(BASIC), np.float32)
    for word in list(shares) * _PASSES:
        column, shifted = BASIC.index(word), logits + shifts
        leads = shifted[:, column] - np.delete(shifted, column, 1).max(1)
        order = np.argsort(-leads)
        shifts[column] -= np.interp(
            shares[word], np.cumsum(weights[order]) / weights.sum(), leads[order]
        )
    return shifts


def _folds(data: Dataset, lessons: Lessons) -> NDArray[np.int64]:
    """Whole corpora if every label is in two of them, and otherwise groups of speakers."""
    if all(len(set(data.corpora[lessons.kinds == kind])) > 1 for kind in set(lessons.kinds)):
        return grouped(data.corpora, len(data))
    return inner_folds(data.speakers, _SPEAKER_FOLDS)
