"""Tables for a spreadsheet."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from kowairo.display.saving import output_file
from kowairo.streams import Row
from kowairo.text import cell

# New columns go at the end, because people's formulas and scripts count them.
_COLUMNS = (
    *("file", "utterance", "start", "end", "text", "reading", "phrase", "recognition_confidence"),
    *("valence", "arousal", "label", "emotion_confidence", "normalized"),
    *("level_db", "snr_db", "dropped"),
    *("intent", "slots", "command_confidence", "addressed", "language"),
    *("speaker", "voice", "channel", "clock"),
)


def write_utterances(path: Path, rows: Sequence[Row]) -> None:
    """Write a row for each utterance. Each must have been given its `clock`."""
    write_csv(path, _COLUMNS, map(_cells, rows))


def _cells(row: Row) -> Row:
    slots = json.dumps(row["slots"], ensure_ascii=False) if row["slots"] else None
    # A spreadsheet leaves empty cells out of an average, but it would count a zero.
    estimate = {} if row["emotion_confidence"] else {"valence": None, "arousal": None}
    return {**row, **estimate, "slots": slots}


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Write those columns of the rows. The byte-order mark makes Excel read Japanese rightly."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(cell, columns))
    for row in rows:
        values = (row[name] for name in columns)
        writer.writerow(round(v, 3) if isinstance(v, float) else cell(v) for v in values)
    with output_file(path) as file:
        file.write(text.getvalue().encode("utf-8-sig", "backslashreplace"))
