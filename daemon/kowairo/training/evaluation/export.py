"""Each utterance's prediction and features, as a table."""

import codecs
import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kowairo.emotion.labels import WORDS
from kowairo.emotion.model import Estimates
from kowairo.files import atomic_write
from kowairo.prosody.functionals import FEATURE_NAMES
from kowairo.prosody.groups import Combination
from kowairo.text import cell
from kowairo.training.corpora.corpus import PLANE
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.evaluation.summary import on_scale


def export(
    path: Path,
    data: Dataset,
    estimates: Estimates,
    axes: Sequence[str],
    combination: Combination,
) -> None:
    """Write CSV, or tab-separated values if `path` ends in .tsv. It uses the corpus's scale."""
    columns: dict[str, Any] = {name: data.column(name) for name in ("path", "speaker", "emotion")}
    if any(example.clip.span for example in data.examples):
        spans = [example.clip.span or ("", "") for example in data.examples]
        columns["start"], columns["end"] = zip(*spans, strict=True)
    columns |= {name: data.measured(name) for name in ("text", "seconds", "normalized")}
    if data.rated:
        taken = {*columns, "confidence"}
        rated = [f"rated_{axis}" if axis in taken else axis for axis in axes]
        columns |= zip(rated, on_scale(data.targets, data.scale).T, strict=True)
    points = on_scale(estimates.points, data.scale).T
    columns |= zip([f"estimated_{axis}" for axis in axes], points, strict=True)
    columns["confidence"] = estimates.confidences
    if tuple(axes) == PLANE:
        columns["label"] = estimates.labels
        names = [f"probability_{word}" for word in WORDS]
        columns |= zip(names, estimates.probabilities.T, strict=False)
    inputs = data.inputs(combination)
    embedding = [f"embedding_{index}" for index in range(inputs.shape[1] - len(FEATURE_NAMES))]
    with atomic_write(path) as file:
        # The byte-order mark tells Excel that this is UTF-8.
        dialect = "excel-tab" if path.suffix.lower() == ".tsv" else "excel"
        writer = csv.writer(codecs.getwriter("utf-8-sig")(file), dialect)
        writer.writerow(map(cell, [*columns, *FEATURE_NAMES, *embedding]))
        for *values, features in zip(*columns.values(), inputs, strict=True):
            writer.writerow([*map(cell, values), *features])
