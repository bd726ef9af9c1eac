"""Fitting the head that hears the end of a turn, and how its odds combine with the words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GroupKFold

from kowairo.interfaces import Samples
from kowairo.language.completeness import Ending, ending_of
from kowairo.language.turns import WEIGHED, Scale, Turn, is_exclaimed, scale_name
from kowairo.training.turns.examples import HeardSilence

Labels = NDArray[np.bool_]

_PENALTY = 3.0  # The penalty on the head's squared weights is this much for each of its inputs.
_ALLOWED_WAITS = 0.09
"""The share of ends that may wait longer than in doubt. The more do, the fewer pauses are cut."""
_LINGERING_ANSWERS = 0.02
"""The share of short answers that may wait. Most are synthetic, and real ones sound less final."""
_CLOSED_EARLY = 0.75
"""The share of ends that close early. Closing more of them would cut more short pauses."""


def fit(heard: Sequence[HeardSilence]) -> tuple[dict[str, Samples], dict[str, Scale]]:
    """The head, and a scale for each language. Scales are fitted on speakers held out of heads."""
    head, odds = calibrated_head(heard)
    endings = [ending_of(one.text, one.language) for one in heard]
    answers = [
        one.final and kind is Ending.ANSWER for one, kind in zip(heard, endings, strict=True)
    ]
    lingering = _rounded(float(np.quantile(odds[answers], _LINGERING_ANSWERS)))
    scales = {}
    for name in sorted({scale_name(one.spoken) for one in heard}):
        own = [n for n, one in enumerate(heard) if one.typical and scale_name(one.spoken) == name]
        examples, kinds = [heard[n] for n in own], [endings[n] for n in own]
        scales[name] = _scale(examples, kinds, odds[own], lingering)
    return head, scales


def calibrated_head(heard: Sequence[HeardSilence]) -> tuple[dict[str, Samples], Samples]:
    """The head, and each example's log odds from a head that has not heard its speaker.

    Least squares suffer less than a logistic loss from the pauses that sound just like ends.
    """
    features = np.array([one.features for one in heard])
    final = np.array([one.final for one in heard])
    rows = np.array([one.language == "ja" for one in heard], int)
    scores = np.zeros(len(heard), np.float32)
    for used, held in GroupKFold(10).split(features, groups=[one.speaker for one in heard]):
        head = _least_squares(features[used], rows[used], final[used])
        scores[held] = (features[held] * head["weight"][rows[held]]).sum(1) + head["bias"][
            rows[held]
        ]
    link = LogisticRegression(class_weight="balanced").fit(scores[:, None], final)
    slope, offset = np.float32(link.coef_[0, 0]), np.float32(link.intercept_[0])
    head = _least_squares(features, rows, final)
    head = {"weight": slope * head["weight"], "bias": slope * head["bias"] + offset}
    return head, slope * scores + offset


def _least_squares(features: Samples, rows: NDArray[np.int_], final: Labels) -> dict[str, Samples]:
    """Each row of the head is the sum of weights that both share and of weights of its own."""
    mean, spread, size = features.mean(0), features.std(0), features.shape[1]
    inputs = np.column_stack([(features - mean) / spread, np.full(len(rows), size**0.5, "f4")])
    parts = [inputs, *(inputs * (rows == row)[:, None] for row in (0, 1))]
    model = Ridge(_PENALTY * size, fit_intercept=False).fit(np.hstack(parts), 2.0 * final - 1)
    shared, *own = model.coef_.reshape(len(parts), -1).astype(np.float32)
    weight, bias = np.split(shared + np.array(own), [size], axis=1)
    weight /= spread
    return {"weight": weight, "bias": bias[:, 0] * size**0.5 - weight @ mean}


def _scale(
    heard: Sequence[HeardSilence], endings: Sequence[Ending], odds: Samples, lingering: float
) -> Scale:
    """The thresholds are those at which the chosen shares of ends wait and close early."""
    final = np.array([one.final for one in heard])
    kinds = np.array([[ending is kind for kind in WEIGHED] for ending in endings])
    inputs, weighed = np.column_stack([odds, kinds]), kinds.any(1)
    model = LogisticRegression(C=2, fit_intercept=False).fit(inputs[weighed], final[weighed])
    voice, *offsets = map(_rounded, model.coef_[0])
    by_ending = {kind.value: offset for kind, offset in zip(WEIGHED, offsets, strict=True)}
    scale = Scale(voice, by_ending, 0, 0, lingering)
    thresholds = [
        _rounded(x) for x in np.quantile(inputs[weighed] @ model.coef_[0], np.r_[:1:200j])
    ]
    exclaimed = [is_exclaimed(one.text) for one in heard]

    def verdicts(unfinished: float, finished: float, turn: Turn) -> Labels:
        tried = replace(scale, unfinished_below=unfinished, finished_from=finished)
        return np.array([got is turn for got in map(tried.verdict, odds, endings, exclaimed)])

    waits = {x: verdicts(x, x, Turn.UNFINISHED)[final].mean() for x in thresholds}
    low = min(waits, key=lambda threshold: abs(waits[threshold] - _ALLOWED_WAITS))
    early = {x: verdicts(low, x, Turn.FINISHED)[final].mean() for x in thresholds if x >= low}
    high = min(early, key=lambda threshold: abs(early[threshold] - _CLOSED_EARLY))
    return replace(scale, unfinished_below=low, finished_from=high)


def _rounded(value: float) -> float:
    return round(float(value), 3)
