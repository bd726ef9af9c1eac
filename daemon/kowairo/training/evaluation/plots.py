"""The plots in the report of `kowairo evaluate`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from kowairo.emotion.labels import LABELS
from kowairo.emotion.model import Estimates
from kowairo.text import printable
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.evaluation.summary import on_scale

_MOST_CATEGORIES = 30  # with more, the confusion matrix is only a table


def plots(data: Dataset, estimates: Estimates, results: Mapping[str, Any]) -> dict[str, Figure]:
    """By caption. `results` come from `summary.summarize`."""
    found = {"Estimates": _scatter(data, estimates, results["axes"])}
    if 0 < len(results.get("confusion", ())) <= _MOST_CATEGORIES:
        found["Confusion"] = _confusion(results["confusion"])
    if "reliability" in results:
        found["Reliability"] = _reliability(results["reliability"], results["calibration_error"])
    return found


def _scatter(data: Dataset, estimates: Estimates, axes: list[str]) -> Figure:
    """For each axis: estimates against targets, or their histogram where there are no targets."""
    figure = Figure((4.2 * len(axes), 4), layout="constrained")
    points = on_scale(estimates.points, data.scale)
    for index, plot in enumerate(figure.subplots(1, len(axes), squeeze=False)[0]):
        plot.set_title(printable(axes[index]), parse_math=False)
        if not data.rated:
            plot.hist(points[:, index], np.linspace(*data.scale, 41))
            plot.set(xlabel="estimate", ylabel="utterances")
            continue
        targets = on_scale(data.targets, data.scale)[:, index]
        alpha = min(0.8, 15 / len(data) ** 0.5)
        plot.scatter(targets, points[:, index], 10, alpha=alpha, linewidths=0, rasterized=True)
        plot.plot(data.scale, data.scale, color="grey", linewidth=1)
        plot.set(xlabel="target", ylabel="estimate", aspect=1)
    return figure


def _confusion(confusion: Mapping[str, Mapping[str, int]]) -> Figure:
    counts = np.array([[row[word] for word in LABELS] for row in confusion.values()])
    shares = counts / counts.sum(1, keepdims=True)
    figure = Figure((8, 1 + 0.5 * len(counts)), layout="constrained")
    plot = figure.subplots()
    plot.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), share in np.ndenumerate(shares):
        colour = "white" if share > 0.5 else "black"
        plot.text(column, row, f"{share:.0%}", ha="center", va="center", color=colour)
    plot.set_xticks(range(len(LABELS)), LABELS)
    plot.set_yticks(range(len(counts)), list(map(printable, confusion)), parse_math=False)
    plot.set(xlabel="label", ylabel="category")
    return figure


def _reliability(bins: list[dict[str, float]], error: float) -> Figure:
    claimed, right, counts = np.array([list(each.values()) for each in bins]).T
    figure = Figure((4.2, 4), layout="constrained")
    plot = figure.subplots()
    plot.plot((0, 1), (0, 1), color="grey", linewidth=1)
    plot.plot(claimed, right)
    plot.scatter(claimed, right, 10 + 400 * counts / counts.sum())
    plot.set(xlabel="probability of the likeliest label", ylabel="share right", aspect=1)
    plot.set_title(f"Expected calibration error {error:.3f}")
    return figure
