"""The picture of `kowairo summary`: each person's days, side by side."""

from collections import defaultdict
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import dates, ticker
from matplotlib.patches import Patch

from kowairo.display.figures import AXES, REFERENCE, axis_keys, figure
from kowairo.text import printable

_MOST_PEOPLE = 12
_LABEL_COLORS = {
    "angry": "#b2182b",
    "displeased": "#ef8a62",
    "sad": "#6a51a3",
    "neutral": "#bdbdbd",
    "relaxed": "#a6dba0",
    "happy": "#1b7837",
    "excited": "#f0c419",
    "uncertain": "#e9e9e9",
}
"""From the bottom of a day's bar to its top. The last also counts what has no estimate."""


def draw_summary(path: Path, lines: list[dict[str, Any]]) -> None:
    """Draw the lines of a `DailyMoods`: the means on the left, and the labels on the right."""
    people: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for line in lines:
        people[line["person"]].append(line)
    by_talk = sorted(people, key=lambda name: -sum(day["utterances"] for day in people[name]))
    shown = [name for name in people if name in by_talk[:_MOST_PEOPLE]]
    first, last = (_number(pick(line["day"] for line in lines)) for pick in (min, max))
    days = np.arange(first, last + 1)
    with figure(path, 13, 0.9 + 1.9 * len(shown)) as drawing:
        grid = drawing.subplots(len(shown), 2, squeeze=False, sharex=True)
        for (left, right), name in zip(grid, shown, strict=True):
            own = {_number(line["day"]): line for line in people[name]}
            _draw_means(left, days, own)
            _draw_labels(right, days, own)
            left.set_title(printable(name))
        left.set_xlim(first - 0.6, last + 0.6)
        left.xaxis.set_major_locator(ticker.FixedLocator(days[:: 1 + len(days) // 7].tolist()))
        left.xaxis.set_major_formatter(dates.DateFormatter("%Y-%m-%d"))
        bars = [Patch(color=color, label=name) for name, color in _LABEL_COLORS.items()]
        keys = [*axis_keys(), *bars]
        drawing.legend(handles=keys, loc="outside lower center", ncols=10, frameon=False)
        if len(shown) < len(people):
            drawing.suptitle(f"The {len(shown)} of {len(people)} people who spoke most")


def _number(day: str) -> int:
    return int(dates.date2num(date.fromisoformat(day)))


def _draw_means(axes: Any, days: Any, lines: dict[int, dict[str, Any]]) -> None:
    """A day without an estimate is a gap in the line."""
    axes.set(ylim=(-1.05, 1.05), yticks=(-1, -0.5, 0, 0.5, 1), ylabel="mean")
    axes.axhline(0, color=REFERENCE, linewidth=0.6)
    for name, color in AXES.items():
        values = np.array([lines.get(day, {}).get(name) for day in days], float)
        axes.plot(days, values, "o-", color=color, lw=1, markersize=5 if len(days) < 40 else 2)


def _draw_labels(axes: Any, days: Any, lines: dict[int, dict[str, Any]]) -> None:
    own = np.array(list(lines))
    bottom, totals = np.zeros(len(own)), np.array([line["utterances"] for line in lines.values()])
    width = 0.8 if len(days) < 100 else 1.0
    for label, color in _LABEL_COLORS.items():
        counts = np.array([line["labels"].get(label, 0) for line in lines.values()])
        top = totals if label == "uncertain" else bottom + counts
        # One shape for all the days is drawn far faster than a bar for each.
        edges = np.stack([own - width / 2, own + width / 2], 1).ravel()
        high, low = (np.stack([y, 0 * y], 1).ravel()[:-1] for y in (top, bottom))
        axes.stairs(high, edges, baseline=low, fill=True, color=color, linewidth=0)
        bottom = top
    axes.set(ylabel="utterances", ylim=(0, None))
    axes.yaxis.set_major_locator(ticker.MaxNLocator(4, integer=True))
