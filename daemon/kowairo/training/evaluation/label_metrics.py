"""How good labels and their probabilities are, judged by a corpus's categories."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kowairo.emotion.labels import BASIC, COUNTS_AS, LABELS, WORDS, label
from kowairo.emotion.model import Estimates
from kowairo.training.corpora.categories import PLACES
from kowairo.training.evaluation.metrics import Values, thirds

Names = NDArray[np.str_]

_BINS = 10


def merged(labels: Any) -> Names:
    """The labels as they are scored: `displeased` counts as angry, and `relaxed` as neutral."""
    return np.array([COUNTS_AS.get(word, word) for word in labels], str)


def expected(categories: Names) -> Names:
    """The right label for each category, which is that of its place; empty if it has none."""
    return merged([label(*PLACES[name]) if name in PLACES else "" for name in categories])


def label_scores(labels: Names, categories: Names) -> dict[str, float]:
    """The mean recall of the basic categories, and the share of neutral speech called angry.

    `labels` are `merged` already.
    """
    given = {name: labels[categories == name] for name in BASIC if name in categories}
    scores = {}
    if given:
        scores["mean_recall"] = float(np.mean([(given[name] == name).mean() for name in given]))
    if "neutral" in given:
        scores["neutral_called_angry"] = float((given["neutral"] == "angry").mean())
    return scores


def reliability(probabilities: Values, categories: Names) -> list[dict[str, float]]:
    """For each tenth of probability: how often the likeliest label was right."""
    words = merged(WORDS)
    names = np.unique(words)
    summed = probabilities @ (words[:, None] == names)
    claimed, right = summed.max(1), names[summed.argmax(1)] == categories
    bins = np.minimum((claimed * _BINS).astype(int), _BINS - 1)
    return [
        {
            "probability": float(claimed[rows].mean()),
            "right": float(right[rows].mean()),
            "utterances": int(rows.sum()),
        }
        for rows in (bins == index for index in np.unique(bins))
    ]


def calibration_error(bins: list[dict[str, float]]) -> float:
    """The expected calibration error: the mean gap between probability and share right."""
    gaps = [abs(each["probability"] - each["right"]) for each in bins]
    return float(np.average(gaps, weights=[each["utterances"] for each in bins]))


def label_summary(estimates: Estimates, categories: Names) -> dict[str, Any]:
    """The confusion matrix, each category's recall, and how honest the confidence is."""
    right = merged(estimates.labels) == expected(categories)
    confusion = {
        name: {word: int((estimates.labels[categories == name] == word).sum()) for word in LABELS}
        for name in sorted(set(categories.tolist()) - {""})
    }
    recall = {name: float(right[categories == name].mean()) for name in confusion if name in PLACES}
    summary: dict[str, Any] = {"confusion": confusion, "recall": recall}
    if (basic := np.isin(categories, BASIC)).any():
        summary["wrong_by_confidence"] = thirds(1.0 - right[basic], estimates.confidences[basic])
        if estimates.probabilities.size:
            bins = reliability(estimates.probabilities[basic], categories[basic])
            summary |= {"reliability": bins, "calibration_error": calibration_error(bins)}
    return summary
