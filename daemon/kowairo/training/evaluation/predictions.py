"""Estimates for a corpus, from a fixed model or by cross-validation, and their figures."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from kowairo.emotion.estimator import Estimator
from kowairo.emotion.labels import label
from kowairo.emotion.model import Description, Model, recentred
from kowairo.interfaces import Samples
from kowairo.prosody.groups import Combination
from kowairo.training.corpora.corpus import PLANE, Scale
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.emotion.fitting import Fitter
from kowairo.training.evaluation import metrics
from kowairo.training.evaluation.error_rates import error_rates
from kowairo.training.evaluation.folds import Split
from kowairo.training.parallel import spread


@dataclass(frozen=True)
class Predictions:
    estimates: Samples
    """Shape (utterances, axes), from -1 to 1."""
    confidences: Samples

    def labels(self) -> list[str]:
        """For estimates of valence and arousal."""
        rows = zip(self.estimates.tolist(), self.confidences.tolist(), strict=True)
        return [label(valence, arousal, confidence) for (valence, arousal), confidence in rows]


def on_scale(values: Samples, scale: Scale) -> Samples:
    """From -1..1 to a corpus's own range."""
    return scale[0] + (values + 1) * ((scale[1] - scale[0]) / 2)


def predict(model: Model, data: Dataset) -> Predictions:
    """What the daemon would say with `model`."""
    found = _predict(model.estimator, model.description.features.combination, data)
    return replace(found, estimates=recentred(found.estimates, data.measured("neutral")))


def _predict(
    estimator: Callable[[bool], Estimator], combination: Combination, data: Dataset
) -> Predictions:
    normalized = data.measured("normalized")
    inputs, qualities = data.inputs(combination), data.measured("quality")
    rows, parts = [], []
    for kind in np.unique(normalized):
        chosen, found = estimator(bool(kind)), np.flatnonzero(normalized == kind)
        for piece in np.array_split(found, 1 + len(found) // 2000):
            rows.append(piece)
            moments = [data.measurements[row].moments for row in piece]
            parts.append(Predictions(*chosen.estimate(inputs[piece], moments, qualities[piece])))
    return gathered(parts, rows)


def gathered(parts: Sequence[Predictions], rows: Sequence[Any]) -> Predictions:
    """Predictions for several sets of row numbers as one, in the order of the rows."""
    order = np.argsort(np.concatenate(rows))
    return Predictions(
        np.concatenate([part.estimates for part in parts])[order],
        np.concatenate([part.confidences for part in parts])[order],
    )


def cross_validate(data: Dataset, description: Description, splits: Sequence[Split]) -> Predictions:
    """Estimate each split's test rows with estimators that saw only its training rows."""
    parts = spread(partial(_held_out, data, description), splits, 1, "folds")
    return gathered(parts, [np.flatnonzero(split.test) for split in splits])


def _held_out(
    data: Dataset, description: Description, splits: Sequence[Split]
) -> list[Predictions]:
    combination = description.features.combination
    return [
        _predict(Fitter(data.subset(train), description).estimator, combination, data.subset(test))
        for train, test in splits
    ]


def summarize(data: Dataset, predictions: Predictions, axes: Sequence[str]) -> dict[str, Any]:
    """All figures, ready for JSON and on the corpus's scale. Those that need targets may lack."""
    estimates = on_scale(predictions.estimates, data.scale)
    rated = data.examples[0].target is not None
    targets = on_scale(data.targets, data.scale) if rated else estimates

    def figures(rows: Any) -> dict[str, float]:
        means = estimates[rows].mean(0).tolist()
        result = metrics.scores(estimates[rows], targets[rows], axes) if rated else {}
        return result | {f"mean_{axis}": mean for axis, mean in zip(axes, means, strict=True)}

    def by(names: Any) -> dict[str, dict[str, float]]:
        return {
            name: {"utterances": int((names == name).sum()), **figures(names == name)}
            for name in sorted(set(names.tolist()) - {""})
        }

    summary = {
        "counts": data.counts() | {"not_heard": int((~data.measured("heard")).sum())},
        "axes": list(axes),
        "scale": list(data.scale),
        "overall": figures(slice(None)),
        "intervals": metrics.intervals(figures, data.speakers),
        "speakers": by(data.speakers),
        "sexes": by(data.column("sex")),
        "emotions": by(data.column("emotion")),
    }
    if tuple(axes) == PLANE:
        summary["labels"] = dict(Counter(predictions.labels()).most_common())
    if rated:
        errors = metrics.distances(estimates, targets)
        summary["distance_by_confidence"] = metrics.thirds(errors, predictions.confidences)
    return summary


def recognition_figures(data: Dataset) -> dict[str, dict[str, Any]]:
    """By language, how far the recognised text is from the given. What was dropped is wrong."""
    pairs: dict[str, list[tuple[str, str]]] = {}
    for example, measured in zip(data.examples, data.measurements, strict=True):
        if example.clip.text:
            heard = measured.text if measured.heard else ""
            pairs.setdefault(example.clip.language, []).append((example.clip.text, heard))
    return {language: error_rates(found, language) for language, found in pairs.items()}
