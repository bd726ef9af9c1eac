"""The report of `kowairo evaluate`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from kowairo.text import printable
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.evaluation.document import Table, counts_table
from kowairo.training.evaluation.predictions import Predictions, on_scale


def _heading(key: str) -> str:
    return key.replace("ccc_", "CCC ").replace("_", " ")


def tables(results: Mapping[str, Any]) -> list[Table]:
    """From `evaluation.summarize`, and `recognition_figures` if they are under "recognition"."""
    overall = [
        (_heading(key), value, *results["intervals"].get(key, (None, None)))
        for key, value in results["overall"].items()
    ]
    low, high = results["scale"]
    note = f"On a scale of {low:g} to {high:g}. The 95% intervals come from resampling speakers."
    if seen := results.get("trained_on"):
        names = printable(", ".join(seen))
        note += f" The model was trained on {names}: rows that it saw flatter it."
    found = [
        counts_table(results["counts"]),
        Table("Emotion", ("", "value", "from", "to"), overall, note),
    ]
    for title, key, shown in (
        ("By speaker", "speakers", ("distance", "ccc")),
        ("By sex", "sexes", ("distance", "ccc")),
        ("By category", "emotions", ("distance", "mean")),
    ):
        prefixes = shown if "distance" in results["overall"] else "mean"
        keys = ["utterances", *(name for name in results["overall"] if name.startswith(prefixes))]
        rows = [(name, *map(figures.get, keys)) for name, figures in results[key].items()]
        found.append(Table(title, ("", *map(_heading, keys)), rows))
    thirds = ("least confident third", "middle third", "most confident third")
    by_confidence = zip(thirds, results.get("distance_by_confidence", ()), strict=False)
    found.append(Table("By confidence", ("", "distance"), list(by_confidence)))
    found.append(Table("Labels", ("", "utterances"), list(results.get("labels", {}).items())))
    errors = [
        (
            name,
            each["utterances"],
            f"{1 - each['word_accuracy']:.1%}",
            f"{each['character_error']:.1%}",
        )
        for name, each in results.get("recognition", {}).items()
    ]
    header = ("language", "utterances", "word error", "character error")
    return [table for table in (*found, Table("Recognition", header, errors)) if table.rows]


def figures(data: Dataset, predictions: Predictions, axes: Sequence[str]) -> dict[str, Figure]:
    """For each axis: estimates against targets, or their histogram where there are no targets."""
    figure = Figure((4.2 * len(axes), 4), layout="constrained")
    estimates = on_scale(predictions.estimates, data.scale)
    for index, plot in enumerate(figure.subplots(1, len(axes), squeeze=False)[0]):
        plot.set_title(printable(axes[index]), parse_math=False)
        if data.examples[0].target is None:
            plot.hist(estimates[:, index], np.linspace(*data.scale, 41))
            plot.set(xlabel="estimate", ylabel="utterances")
            continue
        targets = on_scale(data.targets, data.scale)[:, index]
        alpha = min(0.8, 15 / len(data) ** 0.5)
        plot.scatter(targets, estimates[:, index], 10, alpha=alpha, linewidths=0, rasterized=True)
        plot.plot(data.scale, data.scale, color="grey", linewidth=1)
        plot.set(xlabel="target", ylabel="estimate", aspect=1)
    return {"Estimates": figure}
