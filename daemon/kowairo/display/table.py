"""One row an utterance, for a spreadsheet."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kowairo.errors import KowairoError
from kowairo.text import cell

_COLUMNS = (
    *("file", "utterance", "start", "end", "text", "reading", "phrase", "recognition_confidence"),
    *("valence", "arousal", "label", "emotion_confidence", "normalized"),
    *("level_db", "snr_db", "dropped"),
)


class Rows:
    """Joins each utterance's events, which `analyze` gives together."""

    def __init__(self) -> None:
        self._row: dict[str, Any] = {}

    def add(self, event: dict[str, Any]) -> dict[str, Any] | None:
        """Take the next event. The last of an utterance gives its row."""
        renamed = {
            "confidence": event["type"].partition(".")[0] + "_confidence",
            "reason": "dropped",
        }
        self._row.update({renamed.get(name, name): value for name, value in event.items()})
        if event["type"] not in ("emotion.final", "utterance.dropped"):
            return None
        row, self._row = self._row, {}
        return {name: row.get(name) for name in _COLUMNS}


@contextmanager
def csv_table(path: Path) -> Iterator[Callable[[dict[str, Any]], None]]:
    """A function that writes a row. The byte-order mark makes Excel read Japanese rightly."""
    if path.suffix.lower() != ".csv" and path.is_file():
        raise KowairoError(f"--csv would overwrite {path}; name a file that ends in .csv")
    try:
        file = path.open("w", 1, "utf-8-sig", "backslashreplace", newline="")
    except OSError as error:
        raise KowairoError(f"cannot write {path}: {error.strerror}; check the path") from error
    with file:
        writer = csv.writer(file)
        writer.writerow(_COLUMNS)
        yield lambda row: writer.writerow(
            round(value, 3) if isinstance(value, float) else cell(value) for value in row.values()
        )
