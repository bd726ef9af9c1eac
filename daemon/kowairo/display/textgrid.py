"""TextGrid files, which Praat and ELAN open."""

import contextlib
import tempfile
from collections.abc import Sequence
from pathlib import Path

import av
from praatio.textgrid import IntervalTier, Textgrid
from praatio.utilities.constants import Interval

from kowairo.display.people import UNKNOWN, by_voice
from kowairo.display.saving import output_file
from kowairo.streams import Row
from kowairo.text import printable

_TIERS = {"text": "words", "label": "emotion"}
"""The field of an utterance that each of a voice's tiers shows, and the tier's name."""


def write_textgrid(path: Path, rows: Sequence[Row], recording: str) -> None:
    """Write a tier of words and a tier of emotion labels for each voice."""
    length = max([_length(recording), *(row["end"] or 0 for row in rows)]) or 1.0
    grid = Textgrid(0, length)
    for title, spoken in (by_voice(rows) or {UNKNOWN: []}).items():
        for field, name in _TIERS.items():
            grid.addTier(
                IntervalTier(printable(f"{title} {name}"), _intervals(spoken, field), 0, length)
            )
    with output_file(path) as file, tempfile.NamedTemporaryFile() as draft:
        grid.save(draft.name, "long_textgrid", includeBlankSpaces=True)  # It takes only a name.
        file.write(draft.read())


def _intervals(rows: list[Row], field: str) -> list[Interval]:
    """The intervals of one tier, which may neither overlap nor be empty."""
    intervals: list[Interval] = []
    for row in rows:
        start = max(row["start"], intervals[-1].end if intervals else 0)
        if row["end"] > start:
            intervals.append(Interval(start, row["end"], printable(row[field])))
    return intervals


def _length(recording: str) -> float:
    """The seconds that the file says it lasts, so that Praat lines the tiers up with it, or 0."""
    if Path(recording).is_file():
        with (
            contextlib.suppress(av.FFmpegError),
            av.open(f"file:{recording}", metadata_errors="ignore") as container,
        ):
            return (container.duration or 0) / av.time_base
    return 0.0
