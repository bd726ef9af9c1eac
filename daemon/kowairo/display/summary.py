"""Mood by person and day, from saved events."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from rich.cells import cell_len

from kowairo.display.people import usual_name, voice_of
from kowairo.display.table import write_csv
from kowairo.streams import Row
from kowairo.text import printable

OTHERS = "(others)"
"""Stands for everyone who has no line of their own."""
_MOST_VOICES = 8
"""With more unnamed voices than this, as in a lobby, they are all counted as OTHERS."""

_MOST_OPEN = 256
"""When one more voice is heard, it is settled whose the earliest of these was."""

_Voice = tuple[str, str, str]
"""A voice, with the run and the file that it is unique in."""
_Person = str | _Voice
"""An enrolled name or OTHERS, or an unnamed voice."""


@dataclass(slots=True)
class Tally:
    """The sums over one person's utterances of one day."""

    utterances: int = 0
    seconds: float = 0.0
    valence: float = 0.0
    arousal: float = 0.0
    labels: Counter[str] = field(default_factory=Counter)
    """The labels of the utterances that have an estimate. Only those are in the two sums."""

    def add(self, other: "Tally") -> None:
        self.utterances += other.utterances
        self.seconds += other.seconds
        self.valence += other.valence
        self.arousal += other.arousal
        self.labels.update(other.labels)


@dataclass(slots=True)
class _OpenVoice:
    """A voice that may yet turn out to be an enrolled person's."""

    speakers: Counter[str | None] = field(default_factory=Counter)
    unnamed: dict[date, Tally] = field(default_factory=lambda: defaultdict(Tally))


class DailyMoods:
    """Its memory grows with the people and the days, and not with the utterances."""

    def __init__(self, each_voice: bool = False) -> None:
        """With `each_voice`, unnamed voices keep their own lines however many there are."""
        self._each_voice = each_voice
        self._days: dict[_Person, dict[date, Tally]] = defaultdict(lambda: defaultdict(Tally))
        self._open: dict[_Voice, _OpenVoice] = defaultdict(_OpenVoice)
        self._voices: dict[_Voice, None] = {}
        self._pooled = False

    def add(self, row: Row) -> None:
        if row["dropped"]:
            return
        start = row["start"] or 0
        tally = Tally(1, (row["end"] or start) - start)
        if row["emotion_confidence"]:
            tally.valence, tally.arousal = row["valence"], row["arousal"]
            tally.labels[row["label"]] = 1
        day = date.fromtimestamp(row["stamp"] or row["time"])
        if row["voice"] is None and row["channel"] is None:
            self._days[row["speaker"] or OTHERS][day].add(tally)
            return
        file = "" if row["channel"] is None else row["file"] or ""
        voice = self._open[voice_of(row), row["run"] or "", file]
        voice.speakers[row["speaker"]] += 1
        (self._days[row["speaker"]] if row["speaker"] else voice.unnamed)[day].add(tally)
        self._settle(leaving=_MOST_OPEN)

    def lines(self) -> Iterator[dict[str, Any]]:
        """A map for each person and day: enrolled people, then unnamed voices, then the others."""
        self._settle(leaving=0)
        names = sorted(name for name in self._days if isinstance(name, str) and name != OTHERS)
        people: list[_Person] = [*names, *self._voices, OTHERS]
        repeats = Counter(voice for voice, _, _ in self._voices)
        for person in people:
            if isinstance(person, str):
                name = person
            else:
                voice, run, file = person
                place = " ".join(filter(None, (file, f"run {run}")))
                name = voice if repeats[voice] == 1 else f"{voice} ({place})"
            for day, tally in sorted(self._days.get(person, {}).items()):
                estimates = tally.labels.total()
                yield {
                    "person": name,
                    "day": day.isoformat(),
                    "utterances": tally.utterances,
                    "minutes": tally.seconds / 60,
                    "valence": tally.valence / estimates if estimates else None,
                    "arousal": tally.arousal / estimates if estimates else None,
                    "labels": dict(tally.labels.most_common()),
                }

    def _settle(self, leaving: int) -> None:
        """Give the earliest voices' unnamed speech to the person that they usually are, if any."""
        while len(self._open) > leaving:
            voice = self._open.pop(key := next(iter(self._open)))
            person: _Person = usual_name(voice.speakers) or (OTHERS if self._pooled else key)
            for day, tally in voice.unnamed.items():
                self._days[person][day].add(tally)
            if person == key and voice.unnamed:
                self._voices[key] = None
            if len(self._voices) > _MOST_VOICES and not self._each_voice:
                self._pool_voices()

    def _pool_voices(self) -> None:
        for voice in self._voices:
            for day, tally in self._days.pop(voice).items():
                self._days[OTHERS][day].add(tally)
        self._voices, self._pooled = {}, True


def as_text(lines: list[dict[str, Any]]) -> Iterator[str]:
    """The table for a terminal, with the shares of each day's three commonest labels."""
    width = max(cell_len(printable(line["person"])) for line in [{"person": "person"}, *lines])
    yield f"{'person':{width}}  day         utterances  minutes  valence  arousal  labels"
    for line in lines:
        name, labels = printable(line["person"]), Counter(line["labels"])
        point = (f"{line[a]:+7.2f}" if labels else f"{'-':>7}" for a in ("valence", "arousal"))
        shares = (f"{label} {n / labels.total():.0%}" for label, n in labels.most_common(3))
        yield (
            f"{name}{' ' * (width - cell_len(name))}  {line['day']}  {line['utterances']:10}  "
            f"{line['minutes']:7.1f}  {'  '.join(point)}  {printable(', '.join(shares))}"
        ).rstrip()


def write_summary(path: Path, lines: list[dict[str, Any]]) -> None:
    """Write the table as CSV, with a column of counts for each label that occurs."""
    labels = dict.fromkeys(sorted({label for line in lines for label in line["labels"]}), 0)
    columns = [*(name for name in lines[0] if name != "labels"), *labels]
    write_csv(path, columns, ({**labels, **line["labels"], **line} for line in lines))
