"""Valence and arousal along a recording."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from kowairo.display.figures import REFERENCE, RESULT, SPOKEN, figure
from kowairo.errors import KowairoError
from kowairo.text import printable

_MOST_FILES = 12
_MOST_CAPTIONS = 24


@contextmanager
def timeline(path: Path, files: Sequence[str]) -> Iterator[Callable[[dict[str, Any]], None]]:
    """A function that takes the rows of `display.table`. Each file gets a panel."""
    names = list(dict.fromkeys(files))
    if len(names) > _MOST_FILES:
        raise KowairoError(f"--plot draws at most {_MOST_FILES} files; use --csv for more")
    rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
    with figure(path, 13, 4.2 * len(names)) as drawing:
        yield lambda row: None if row["dropped"] else rows[row["file"]].append(row)
        for axes, name in zip(
            drawing.subplots(len(names), squeeze=False)[:, 0], names, strict=True
        ):
            _draw(axes, rows[name])
            axes.set_title(printable(name))


def _draw(axes: Any, rows: list[dict[str, Any]]) -> None:
    length = rows[-1]["end"] if rows else 1.0
    unit, scale = ("minutes", 60) if length > 300 else ("seconds", 1)
    axes.set(xlabel=unit, xlim=(0, 1.02 * length / scale), ylim=(-1.05, 1.05))
    axes.axhline(0, color=REFERENCE, linewidth=0.6)
    if not rows:
        return
    starts, ends = (np.array([row[edge] for row in rows]) / scale for edge in ("start", "end"))
    middles, many = (starts + ends) / 2, len(rows) > _MOST_CAPTIONS
    for name, color in (("valence", SPOKEN), ("arousal", RESULT)):
        values = np.array([row[name] for row in rows])
        axes.hlines(values, starts, ends, color, linewidth=3, alpha=0.4 if many else 1, label=name)
        if many:  # the trend
            bell = np.hanning(max(7, len(rows) // 25))
            values = np.convolve(values, bell, "same") / np.convolve(values * 0 + 1, bell, "same")
        axes.plot(middles, values, color=color, linewidth=1.5 if many else 0.6)
    axes.legend(loc="upper right", ncols=2, frameon=False)
    if not many:
        captions = [f"{printable(row['text'][:14])} ({row['label']})" for row in rows]
        axes.secondary_xaxis("top").set_xticks(middles, captions, rotation=30, ha="left", size=8)
