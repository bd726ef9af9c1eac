"""Sorting a recording's utterances by who spoke them."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from kowairo.streams import Row

UNKNOWN = "unknown"


def voice_of(row: Row) -> str:
    """The channel where each was heard by itself, or else the voice, or else the speaker."""
    if row["channel"] is not None:
        return f"channel {row['channel']}"
    return row["voice"] or row["speaker"] or UNKNOWN


def by_voice(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """The utterances that were not dropped, by a title for their voice, in order of appearance.

    A title has an enrolled person's name if most of the voice's utterances do.
    """
    voices: dict[str, list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["start"]):
        if not row["dropped"]:
            voices[voice_of(row)].append(row)
    return {_title(voice, spoken): spoken for voice, spoken in voices.items()}


def usual_name(speakers: Counter[str | None]) -> str | None:
    """The name that most of a voice's utterances have. Its owner's shouts often have none."""
    [(name, count)] = speakers.most_common(1)
    return name if 2 * count > speakers.total() else None


def _title(voice: str, rows: list[Row]) -> str:
    name = usual_name(Counter(row["speaker"] for row in rows))
    return f"{name} ({voice})" if name and name != voice else voice
