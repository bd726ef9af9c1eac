"""The figures of `kowairo evaluate`, ready for JSON."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from kowairo.emotion.model import Estimates
from kowairo.interfaces import Samples
from kowairo.training.corpora.corpus import PLANE, Scale
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.evaluation import metrics
from kowairo.training.evaluation.error_rates import error_rates
from kowairo.training.evaluation.label_metrics import label_scores, label_summary, merged

_Figures = Callable[[Any], dict[str, float]]


def on_scale(values: Samples, scale: Scale) -> Samples:
    """From -1..1 to a corpus's own range."""
    return scale[0] + (values + 1) * ((scale[1] - scale[0]) / 2)


def summarize(data: Dataset, estimates: Estimates, axes: Sequence[str]) -> dict[str, Any]:
    """All figures, on the corpus's scale. Those that need targets or categories may be absent."""
    figures = _figures(data, estimates, axes)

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
        "corpora": by(data.corpora),
        "speakers": by(data.speakers),
        "sexes": by(data.column("sex")),
        "emotions": by(data.column("emotion")),
    }
    if tuple(axes) == PLANE:
        summary["labels"] = dict(Counter(estimates.labels.tolist()).most_common())
        summary |= label_summary(estimates, data.column("emotion"))
    if data.rated:
        errors = metrics.distances(
            *(on_scale(x, data.scale) for x in (estimates.points, data.targets))
        )
        summary["distance_by_confidence"] = metrics.thirds(errors, estimates.confidences)
    return summary


def compare(
    data: Dataset, first: Estimates, others: Mapping[str, Estimates], axes: Sequence[str]
) -> dict[str, Any]:
    """Each other model's figures on the same clips, and their differences from the first's.

    The intervals are paired: both models are scored on each draw of speakers.
    """
    reference = _figures(data, first, axes)

    def against(estimates: Estimates) -> dict[str, Any]:
        own = _figures(data, estimates, axes)

        def differences(rows: Any) -> dict[str, float]:
            theirs = reference(rows)
            return {name: value - theirs[name] for name, value in own(rows).items()}

        return {
            "overall": own(slice(None)),
            "difference": differences(slice(None)),
            "intervals": metrics.intervals(differences, data.speakers),
        }

    return {name: against(estimates) for name, estimates in others.items()}


def recognition_figures(data: Dataset) -> dict[str, dict[str, Any]]:
    """By language, how far the recognised text is from the given. What was dropped is wrong."""
    pairs: dict[str, list[tuple[str, str]]] = {}
    for example, measured in zip(data.examples, data.measurements, strict=True):
        if text := example.clip.text:
            heard = measured.text if measured.heard else ""
            pairs.setdefault(example.language_of(text), []).append((text, heard))
    return {language: error_rates(found, language) for language, found in pairs.items()}


def _figures(data: Dataset, estimates: Estimates, axes: Sequence[str]) -> _Figures:
    """A function that gives the figures of some rows."""
    points = on_scale(estimates.points, data.scale)
    targets = on_scale(data.targets, data.scale) if data.rated else None
    labels, categories = merged(estimates.labels), data.column("emotion")

    def figures(rows: Any) -> dict[str, float]:
        result = {} if targets is None else metrics.scores(points[rows], targets[rows], axes)
        if tuple(axes) == PLANE:
            result |= label_scores(labels[rows], categories[rows])
        means = np.mean(points[rows], 0).tolist()
        return result | {f"mean_{axis}": mean for axis, mean in zip(axes, means, strict=True)}

    return figures
