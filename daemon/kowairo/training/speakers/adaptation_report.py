"""Table 1 and figures 2 and 3 of Li, Hirose and Minematsu."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from kowairo.training.evaluation.document import Table
from kowairo.training.speakers.adaptation import SYSTEMS

_RATES = {"word_correct": "Corr.", "word_accuracy": "Acc."}
_Speakers = Mapping[str, Mapping[str, Any]]


def word_errors(speakers: _Speakers) -> dict[str, float]:
    """Each system's word error over all speakers' words."""
    weights = [result["words"] for result in speakers.values()]
    accuracies = {
        name: [result["systems"][name]["word_accuracy"] for result in speakers.values()]
        for name in SYSTEMS
    }
    return {name: 1 - float(np.average(own, weights=weights)) for name, own in accuracies.items()}


def tables(speakers: _Speakers) -> list[Table]:
    def percent(value: float) -> str:
        return f"{100 * value:.1f}"

    def rates(system: str) -> list[float]:
        return [own["systems"][system][rate] for own in speakers.values() for rate in _RATES]

    rows = [(title, *map(percent, rates(name))) for name, title in SYSTEMS.items()]
    rows.insert(
        3, ("Increase over MLLR", *map(percent, np.subtract(rates("labels"), rates("mllr"))))
    )
    header = ("%", *(f"{name} {short}" for name in speakers for short in _RATES.values()))
    errors = word_errors(speakers)
    bases = 1, errors["unadapted"], errors["mllr"]
    shares = [
        (SYSTEMS[name], *(percent(error / base) if base else None for base in bases))
        for name, error in errors.items()
    ]
    found = [
        Table("Word correct and word accuracy (table 1)", header, rows),
        Table(
            "Word error, all speakers",
            ("%", "error", "of unadapted", "of speaker MLLR"),
            shares,
            "Automatic clusters found: "
            + ", ".join(f"{fmean(own['clusters']):.2g}" for own in speakers.values()),
        ),
    ]
    for name, own in speakers.items():
        if matrix := own["model_by_emotion"]:
            emotions = _emotions(matrix)
            found.append(
                Table(
                    f"{name}: word accuracy of each emotion's model on each emotion (figure 3)",
                    ("model", *emotions),
                    [
                        (
                            model,
                            *(row.get(e) and percent(row[e]["word_accuracy"]) for e in emotions),
                        )
                        for model, row in matrix.items()
                    ],
                    f"The labelled emotion's model won in {own['emotion_chosen']:.0%}.",
                )
            )
    return found


def figures(speakers: _Speakers) -> dict[str, Figure]:
    """For each speaker with labels: every emotion's model on every emotion's speech."""
    found = {}
    for name, own in speakers.items():
        if not (matrix := own["model_by_emotion"]):
            continue
        emotions, width = _emotions(matrix), 0.8 / len(matrix)
        figure = Figure(figsize=(10, 3.4), layout="constrained")
        for axes, rate in zip(figure.subplots(1, 2, sharey=True), _RATES, strict=True):
            for index, (model, row) in enumerate(matrix.items()):
                heights = [100 * row[e][rate] if e in row else np.nan for e in emotions]
                places = np.arange(len(emotions)) + (index + 0.5) * width - 0.4
                axes.bar(places, heights, width, label=_literal(model))
            axes.set_xticks(range(len(emotions)), list(map(_literal, emotions)))
            axes.set(xlabel="test speech", ylabel=f"{rate.replace('_', ' ')} (%)")
        figure.legend(handles=axes.containers, title="model", loc="outside right upper")
        found[f"{name}: emotion models on emotional speech (figures 2 and 3)"] = figure
    return found


def _emotions(matrix: Mapping[str, Mapping[str, Any]]) -> list[str]:
    return sorted({emotion for row in matrix.values() for emotion in row})


def _literal(label: str) -> str:
    return label.replace("$", r"\$")  # Matplotlib would read it as mathematics
