"""The report of `kowairo search`: the paper's tables and figures."""

from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure

from kowairo.prosody.groups import GROUPS, METHODS
from kowairo.training.evaluation.document import Table, counts_table

_ROWS = {
    "paper_best": "the paper's best",
    "best": "best, chosen as in the paper",
    "nested": "best, chosen in training folds",
}
_CAUSES = {
    "speaking_speed": "speaking speed (words a second)",
    "words": "number of words",
    "emotion_length": "length of the emotional vector",
}


def _rate(value: float) -> str:
    return f"{value:+.2f}%"


def tables(results: Mapping[str, Any]) -> list[Table]:
    """From `findings.findings`."""
    axes, (low, high) = results["axes"], results["scale"]
    performance = [
        (
            _ROWS.get(name, name),
            row["distance"],
            _rate(row["gain"]),
            " to ".join(map(_rate, row["interval"] or ())),
            *(row[f"error_{axis}"] for axis in axes),
        )
        for name, row in results["performance"].items()
    ]
    choices = [("all utterances", *(results["best"][group] for group in GROUPS))]
    choices += [
        (f"nested: a block of {choice['utterances']}", *(choice[group] for group in GROUPS))
        for choice in results["nested_choices"]
    ]
    variations = [(name, *map(_rate, row.values())) for name, row in results["variations"].items()]
    speakers = [
        (name, row["baseline"], row["best"], _rate(row["gain"]))
        for name, row in results["speakers"].items()
    ]
    correlations = [(_CAUSES[name], *row.values()) for name, row in results["correlations"].items()]
    return [
        counts_table(results["counts"]),
        Table(
            "Table II: emotion recognition performance",
            ("normalisation", "distance", "gain", "95% interval", *axes),
            performance,
            f"On a scale of {low:g} to {high:g}; under each axis, its mean error. "
            "The paper's way chooses on the test folds, so its gain is optimistic.",
        ),
        Table("Table III: the best combination", ("", *GROUPS), choices),
        Table("Table IV: gains with one group changed from the best", ("", *METHODS), variations),
        Table("Table V: by speaker", ("", "baseline", "best", "gain"), speakers),
        Table(
            "Section IV-G: what an utterance's improvement correlates with",
            ("", "as a rate", "as a difference"),
            correlations,
        ),
    ]


def figures(results: Mapping[str, Any]) -> dict[str, Figure]:
    """Figures 3 and 4, and the same for the other three groups."""
    captions = {"pitch": "Figure 3: gains", "zcr": "Figure 4: gains"}
    return {
        f"{captions.get(group, 'Gains')} with the method for {group} fixed": _curves(results, group)
        for group in dict.fromkeys([*captions, *GROUPS])
    }


def _curves(results: Mapping[str, Any], group: str) -> Figure:
    figure = Figure((6.4, 3), layout="constrained")
    plot = figure.subplots()
    for method, style in zip(METHODS, ("-", "--", ":"), strict=True):
        gains = [row["gain"] for row in results["combinations"] if row[group] == method]
        plot.plot(range(1, len(gains) + 1), sorted(gains, reverse=True), style, label=method)
    plot.axhline(0, color="grey", linewidth=0.5)
    plot.set(xlabel="the other groups' combinations, by rank", ylabel="improvement rate (%)")
    plot.legend()
    return figure
