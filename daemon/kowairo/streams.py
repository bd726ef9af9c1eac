"""Streams of event maps: reading saved ones, and joining the events of each utterance."""

import gzip
import json
import logging
import zlib
from collections import Counter, OrderedDict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from kowairo import events
from kowairo.errors import KowairoError

log = logging.getLogger(__name__)

Row = dict[str, Any]
"""One utterance: the fields of `utterance.final` and `speech.end`, and `dropped`, its reason."""

_REMEMBERED = 256
"""How many utterances may be under way at once, in a stream that mixes several daemons."""
_BLOCK = 1024
"""So many finished utterances are remembered in the bits of one integer."""
_LONGEST_LINE = 1 << 20
_MOST_LEADING_LINES = 100
"""A file with no event among this many first lines is something else."""
_LATEST_TIME = 1e11
"""Unix seconds. Every date up to here can be shown."""
_JOINED = ("speech.end", "recognition.final", "emotion.final")
_LAST = ("emotion.final", "utterance.final", "utterance.dropped")
_BLANK: Row = dict.fromkeys(
    (*events.UtteranceFinal.__dataclass_fields__, "level_db", "snr_db", "dropped")
)


class Joiner:
    """Gives one row for each utterance, whether the stream has its two finals, its
    `utterance.final` or all three. Release 0.3.0 had no `utterance.final`."""

    def __init__(self) -> None:
        self._recent: OrderedDict[tuple[Any, ...], Row] = OrderedDict()
        self._given: Counter[tuple[Any, ...]] = Counter()

    def add(self, event: dict[str, Any]) -> Row | None:
        """Take the next event, and return the row that it completes. Unknown fields are None."""
        kind = event["type"]
        if kind not in _JOINED + _LAST:
            return None
        key = tuple(event.get(name) for name in ("run", "file", "channel", "utterance"))
        block, bit = divmod(key[-1] or 0, _BLOCK)
        place = (*key[:-1], block)
        if self._given[place] >> bit & 1:  # Saved files may overlap.
            return None
        row = self._recent.setdefault(key, dict(_BLANK))
        if len(self._recent) > _REMEMBERED:
            self._recent.popitem(last=False)
        renamed = {"confidence": kind.partition(".")[0] + "_confidence", "reason": "dropped"}
        row.update({renamed.get(name, name): value for name, value in event.items()})
        if kind not in _LAST:
            return None
        self._given[place] |= 1 << bit
        return self._recent.pop(key)


def read_events(path: Path, encoding: str, containing: str = "") -> Iterator[dict[str, Any]]:
    """The events that `tail --json` or `analyze --json` saved, read a line at a time.

    Damaged lines, such as a power cut leaves, are skipped with one warning. After the first event,
    lines without the text `containing` are passed over unparsed, which is much faster.
    """
    found, damaged, first_damaged = False, 0, 0
    for number, line in enumerate(_lines(path, encoding), 1):
        if not found and number > _MOST_LEADING_LINES:
            break
        if (found and containing not in line) or not line.strip():
            continue
        try:
            event = _parse(line)
        except (ValueError, TypeError, KeyError, RecursionError):
            damaged, first_damaged = damaged + 1, first_damaged or number
        else:
            found = True
            yield event
    if not found:
        raise KowairoError(
            f"{path} holds no events in {encoding}; give what kowairo tail --json printed, "
            "and --encoding utf-16 if PowerShell saved it"
        )
    if damaged:
        log.warning("%s: skipped %d damaged lines, from line %d on", path, damaged, first_damaged)


def _lines(path: Path, encoding: str) -> Iterator[str]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding=encoding, errors="replace") as file:
            yield from iter(lambda: file.readline(_LONGEST_LINE), "")
    except EOFError:
        log.warning("%s: skipped its damaged end", path)
    except (OSError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise KowairoError(f"cannot read {path}: {cause}; check the file") from error
    except (LookupError, UnicodeError) as error:
        raise KowairoError(f"cannot read {path} as {encoding!r}; check --encoding") from error


def _parse(line: str) -> dict[str, Any]:
    # `int` refuses NaN and Infinity, which would spoil every average.
    event = json.loads(line.removeprefix("\ufeff"), parse_constant=int)
    if kind := events.TYPES.get(event["type"]):
        msgspec.convert(event, kind)
    if not (0 <= event["time"] < _LATEST_TIME and 0 <= event.get("stamp", 0) < _LATEST_TIME):
        raise ValueError("the event's time is impossible")
    return event
