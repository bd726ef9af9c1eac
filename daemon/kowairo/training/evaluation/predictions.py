"""Estimates for a corpus, from a fixed model or by cross-validation."""

from collections.abc import Sequence
from dataclasses import fields
from functools import partial
from typing import Any

import numpy as np

from kowairo.emotion.model import Description, Estimates, Model
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.emotion.fitting import fit_model
from kowairo.training.evaluation.folds import Split
from kowairo.training.parallel import spread

_BATCH = 2000


def predict(model: Model, data: Dataset) -> Estimates:
    """What the daemon would say with `model`."""
    normalized, qualities = data.measured("normalized"), data.measured("quality")
    inputs = data.inputs(model.description.features.combination)
    rows, parts = [], []
    for kind in np.unique(normalized):
        found = np.flatnonzero(normalized == kind)
        for piece in np.array_split(found, 1 + len(found) // _BATCH):
            some = [data.measurements[row] for row in piece]
            moments, baselines = [one.moments for one in some], [one.baseline for one in some]
            rows.append(piece)
            parts.append(
                model.estimate(bool(kind), inputs[piece], moments, qualities[piece], baselines)
            )
    return gathered(parts, rows)


def gathered(parts: Sequence[Estimates], rows: Sequence[Any]) -> Estimates:
    """The estimates of several sets of row numbers as one, in the order of the rows."""
    order = np.argsort(np.concatenate(rows))
    columns = ([getattr(part, field.name) for part in parts] for field in fields(Estimates))
    return Estimates(*(np.concatenate(column)[order] for column in columns))


def cross_validate(data: Dataset, description: Description, splits: Sequence[Split]) -> Estimates:
    """Estimate each split's test rows with a model that saw only its training rows."""
    parts = spread(partial(_held_out, data, description), splits, 1, "folds")
    return gathered(parts, [np.flatnonzero(split.test) for split in splits])


def _held_out(data: Dataset, description: Description, splits: Sequence[Split]) -> list[Estimates]:
    return [
        predict(fit_model(data.subset(train), description, plain=lacking), tested)
        for train, test in splits
        for tested in [data.subset(test)]
        for lacking in [not tested.measured("normalized").all()]
    ]
