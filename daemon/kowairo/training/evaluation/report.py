"""The tables of `kowairo evaluate`."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from kowairo.emotion.labels import LABELS
from kowairo.training.evaluation.document import Table, counts_table
from kowairo.training.evaluation.overlap import overlap_note

_Results = Mapping[str, Any]
_NO_INTERVAL = (None, None)


def tables(results: _Results) -> list[Table]:
    """The tables that have rows, from the figures of `summary`."""
    found = [
        counts_table(results["counts"]),
        _overall(results),
        *(_comparison(name, each, results) for name, each in results.get("compared", {}).items()),
        *_groups(results),
        _confusion(results),
        _by_confidence(results),
        Table("Labels", ("", "utterances"), list(results.get("labels", {}).items())),
        _recognition(results),
    ]
    return [table for table in found if table.rows]


def _heading(key: str) -> str:
    return key.replace("ccc_", "CCC ").replace("_", " ")


def _overall(results: _Results) -> Table:
    rows = [
        (_heading(key), value, *results["intervals"].get(key, _NO_INTERVAL))
        for key, value in results["overall"].items()
    ]
    if "calibration_error" in results:
        rows.append(("calibration error", results["calibration_error"], *_NO_INTERVAL))
    low, high = results["scale"]
    note = f"On a scale of {low:g} to {high:g}. The 95% intervals come from resampling speakers."
    return Table(
        "Emotion", ("", "value", "from", "to"), rows, f"{note} {overlap_note(results)}".strip()
    )


def _comparison(name: str, compared: _Results, results: _Results) -> Table:
    rows = [
        (_heading(key), value, compared["difference"][key], *interval)
        for key, value in compared["overall"].items()
        for interval in [compared["intervals"].get(key, _NO_INTERVAL)]
    ]
    note = f"The 95% intervals of the differences are paired. {overlap_note(compared)}".strip()
    title = f"{name} against {results['setup']['model']}"
    return Table(title, ("", "value", "difference", "from", "to"), rows, note)


def _groups(results: _Results) -> list[Table]:
    means = tuple(f"mean_{axis}" for axis in results["axes"])
    found = []
    for title, key, shown in (
        ("By corpus", "corpora", ("distance", "ccc", "mean_recall", "neutral_called")),
        ("By speaker", "speakers", ("distance", "ccc")),
        ("By sex", "sexes", ("distance", "ccc")),
        ("By category", "emotions", ("distance", *means)),
    ):
        prefixes = shown if "distance" in results["overall"] else means
        keys = ["utterances", *(name for name in results["overall"] if name.startswith(prefixes))]
        rows = [(name, *map(figures.get, keys)) for name, figures in results[key].items()]
        if key != "corpora" or len(rows) > 1:
            found.append(Table(title, ("", *map(_heading, keys)), rows))
    return found


def _confusion(results: _Results) -> Table:
    rows = [
        (name, *(counts[word] for word in LABELS), results["recall"].get(name))
        for name, counts in results.get("confusion", {}).items()
    ]
    note = "For recall, displeased counts as angry and relaxed as neutral."
    return Table("Labels by category", ("", *LABELS, "recall"), rows, note)


def _by_confidence(results: _Results) -> Table:
    thirds = ("least confident third", "middle third", "most confident third")
    columns = (results.get(f"{name}_by_confidence", ()) for name in ("distance", "wrong"))
    rows = [(name, *values) for name, values in zip(thirds, zip_longest(*columns), strict=False)]
    return Table("By confidence", ("", "distance", "wrong labels"), rows)


def _recognition(results: _Results) -> Table:
    rows = [
        (
            name,
            each["utterances"],
            f"{1 - each['word_accuracy']:.1%}",
            f"{each['character_error']:.1%}",
        )
        for name, each in results.get("recognition", {}).items()
    ]
    return Table("Recognition", ("language", "utterances", "word error", "character error"), rows)
