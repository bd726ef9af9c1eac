"""Valence and arousal along a recording, with a lane for each voice."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kowairo.display.figures import AXES, REFERENCE, axis_keys, figure
from kowairo.display.people import UNKNOWN, by_voice
from kowairo.streams import Row
from kowairo.text import printable

MOST_FILES = 12
_MOST_LANES = 8
"""In a file with more voices, those who said least share the last lane."""
_MOST_CAPTIONS = 24
"""A lane with more utterances shows a smoothed trend in place of their words."""
_CAPTION_LETTERS = 14
_CAPTION_GAP = 0.025
"""Captions nearer to each other than this share of the width would overlap."""


def draw_timeline(path: Path, rows: Sequence[Row], files: Sequence[str]) -> None:
    """Draw the files one under another. The lanes of a file share its time axis."""
    panels = []
    for file in dict.fromkeys(files):
        lanes = _lanes([row for row in rows if row["file"] == file])
        length = max((row["end"] for lane in lanes.values() for row in lane), default=1.0)
        for number, (voice, lane) in enumerate(lanes.items(), 1):
            title = file if list(lanes) == [UNKNOWN] else f"{file}: {voice}"
            panels.append((printable(title), lane, length, number == len(lanes)))
    heights = [3.3 if len(lane) <= _MOST_CAPTIONS else 2.2 for _, lane, _, _ in panels]
    with figure(path, 13, 0.8 + sum(heights)) as drawing:
        grid = drawing.subplots(len(panels), squeeze=False)[:, 0]
        for axes, (title, lane, length, is_last) in zip(grid, panels, strict=True):
            unit, scale = ("minutes", 60) if length > 300 else ("seconds", 1)
            axes.set(title=title, xlim=(0, 1.02 * length / scale), ylim=(-1.05, 1.05))
            axes.set_xlabel(unit if is_last else "")
            axes.axhline(0, color=REFERENCE, linewidth=0.6)
            if lane:
                _draw_lane(axes, lane, scale)
        drawing.legend(handles=axis_keys(), loc="outside lower center", ncols=2, frameon=False)


def _lanes(rows: list[Row]) -> dict[str, list[Row]]:
    voices = by_voice(rows) or {UNKNOWN: []}
    if len(voices) > _MOST_LANES:
        quietest = sorted(voices, key=lambda title: -len(voices[title]))[_MOST_LANES - 1 :]
        pooled = [row for title in quietest for row in voices.pop(title)]
        voices[f"{len(quietest)} other voices"] = sorted(pooled, key=lambda row: row["start"])
    return voices


def _draw_lane(axes: Any, rows: list[Row], scale: float) -> None:
    starts, ends = (np.array([row[edge] for row in rows]) / scale for edge in ("start", "end"))
    middles, many = (starts + ends) / 2, len(rows) > _MOST_CAPTIONS
    known = np.array([row["emotion_confidence"] > 0 for row in rows])
    spans = np.stack([starts, ends - starts], 1)
    axes.broken_barh(spans, (-1.05, 2.1), color=REFERENCE, alpha=0.1, linewidth=0)
    for name, color in AXES.items():
        values = np.array([row[name] for row in rows])[known]
        style = {"linewidth": 3, "alpha": 0.4 if many else 1}
        axes.hlines(values, starts[known], ends[known], color, **style)
        if len(values) > _MOST_CAPTIONS:
            values = _smoothed(values)
        axes.plot(middles[known], values, color=color, linewidth=1.5 if many else 0.6)
    if not many:
        captions: dict[float, str] = {}
        for middle, row in zip(middles, rows, strict=True):
            if not captions or middle - max(captions) >= _CAPTION_GAP * axes.get_xlim()[1]:
                words = row["text"][:_CAPTION_LETTERS] + "…" * (len(row["text"]) > _CAPTION_LETTERS)
                captions[middle] = printable(f"{words} ({row['label']})")
        top = axes.secondary_xaxis("top")
        top.set_xticks(list(captions), list(captions.values()), rotation=30, ha="left", size=8)


def _smoothed(values: Any) -> Any:
    """A moving average over about a twenty-fifth of the utterances."""
    bell = np.hanning(max(7, len(values) // 25))
    return np.convolve(values, bell, "same") / np.convolve(np.ones_like(values), bell, "same")
