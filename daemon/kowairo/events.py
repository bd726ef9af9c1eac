"""The wire format: two frames, the type as UTF-8 and then a msgpack map.

This module imports only msgpack, so that any subscriber can use it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar

import msgpack

VERSION = 1
DEFAULT_ENDPOINT = "tcp://127.0.0.1:5570"


@dataclass(kw_only=True)
class Event:
    """What every event has. The publisher fills these in."""

    type: ClassVar[str]
    v: int = VERSION
    source: str = ""
    """The microphone's name."""
    run: str = ""
    """An id that changes when the daemon restarts."""
    seq: int = 0
    """Rises by one with each event, so a gap shows loss."""
    time: float = 0.0
    """Unix seconds when published."""

    def to_dict(self) -> dict[str, Any]:
        """The map that goes on the wire."""
        return {"type": self.type, **vars(self)}


@dataclass(kw_only=True)
class SpeechEvent(Event):
    """What every event about an utterance has."""

    utterance: int = 0
    """Counts from 1 within a run."""
    start: float = 0.0
    """Seconds into the audio stream at which the speech itself began."""
    end: float | None = None
    """Seconds into the audio stream at which it ended, once that is known."""
    stamp: float = 0.0
    """Unix seconds when its first sample was captured."""
    during_playback: bool = False
    """In barge-in mode: the robot was talking during this utterance."""
    file: str | None = None
    """From `analyze`: the file that held it."""


@dataclass(kw_only=True)
class SpeechStart(SpeechEvent):
    """Someone began to speak."""

    type = "speech.start"


@dataclass(kw_only=True)
class SpeechEnd(SpeechEvent):
    """They stopped. Both finals follow, or `utterance.dropped`."""

    type = "speech.end"
    level_db: float
    """The speech's level, in dB below full scale."""
    snr_db: float
    """That level above the tracked noise floor."""


@dataclass(kw_only=True)
class RecognitionPartial(SpeechEvent):
    """The words so far. Later partials and the final may differ."""

    type = "recognition.partial"
    text: str


@dataclass(kw_only=True)
class RecognitionFinal(SpeechEvent):
    """What was said."""

    type = "recognition.final"
    text: str
    reading: str | None = None
    """Katakana, for Japanese."""
    language: str
    confidence: float
    """From 0 to 1."""
    phrase: str | None = None
    """The listed command that was said, if any."""
    speaker: str | None = None
    """The profile in use, if any."""
    category: str | None = None
    """The profile's speaking style that fitted best."""


@dataclass(kw_only=True)
class EmotionPartial(SpeechEvent):
    """How the last few seconds sounded."""

    type = "emotion.partial"
    valence: float
    arousal: float


@dataclass(kw_only=True)
class EmotionFinal(SpeechEvent):
    """How the utterance sounded."""

    type = "emotion.final"
    valence: float
    """From -1 (unpleasant) to 1 (pleasant); 0 is neutral."""
    arousal: float
    """From -1 (sleepy) to 1 (aroused); 0 is neutral."""
    label: str
    """A plain word for that region of the plane, or "uncertain"."""
    confidence: float
    """From 0 to 1; higher where the error is expected to be smaller."""
    normalized: bool
    """Whether a neutral reading of the words was used."""


@dataclass(kw_only=True)
class UtteranceDropped(SpeechEvent):
    """Stands in for the finals that will not come."""

    type = "utterance.dropped"
    reason: str
    """One of not_speech, too_far, muted, too_old, overload, fault and stopping."""


@dataclass(kw_only=True)
class Status(Event):
    """The daemon's health: every second, and whenever `state` changes."""

    type = "status"
    state: str
    """One of starting, listening, muted, no_input, recovering, overloaded and stopping."""
    detail: str | None = None
    """Why, where the state is a fault."""
    speaking: bool = False
    level_db: float | None = None
    """The loudest input since the last status, in dB below full scale."""
    floor_db: float | None = None
    """The tracked noise floor."""
    counters: dict[str, int] = field(default_factory=dict)
    """Totals since the start: utterances, drops by reason, shed work and restarts."""
    latency_ms: float | None = None
    """From `speech.end` to the last final, the median of recent utterances."""
    control: str | None = None
    """The address of the control socket."""


_KINDS: list[type[Event]] = [*SpeechEvent.__subclasses__(), Status]
TYPES = {kind.type: kind for kind in _KINDS}


def from_dict(values: dict[str, Any]) -> Event | None:
    """The event that a map describes, or None for a type that a later release added.

    Unknown fields are ignored for the same reason.
    """
    kind = TYPES.get(values["type"])
    if kind is None:
        return None
    return kind(**{item.name: values[item.name] for item in fields(kind) if item.name in values})


def pack(values: dict[str, Any]) -> list[bytes]:
    """The two frames of an event's map."""
    return [values["type"].encode(), msgpack.packb(values)]


def unpack(frames: Sequence[bytes]) -> dict[str, Any]:
    """The map in a message."""
    return msgpack.unpackb(frames[-1])
