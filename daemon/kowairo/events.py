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
    channel: int | None = None
    """From `analyze --channel each`: the channel that held it."""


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
    """The listed phrase that was said, if any."""
    intent: str | None = None
    """The name of the intent whose template was said, if any."""
    slots: dict[str, Any] = field(default_factory=dict)
    """The values of that intent's slots."""
    command_confidence: float | None = None
    """From 0 to 1, where there is a phrase or an intent."""
    addressed: bool | None = None
    """Whether the robot's name was said in this utterance or just before; None if it has none."""
    speaker: str | None = None
    """The enrolled person whose voice this is, if any."""
    voice: str | None = None
    """An anonymous id that stays with one voice within a run."""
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
    probabilities: dict[str, float] = field(default_factory=dict)
    """The probability of each label, if the model gives them."""
    personal: bool = False
    """Whether the person's own calm voice was the baseline."""


@dataclass(kw_only=True)
class UtteranceFinal(SpeechEvent):
    """Both finals in one event. Each of their confidences is named after its final."""

    type = "utterance.final"
    text: str
    reading: str | None = None
    language: str
    recognition_confidence: float
    phrase: str | None = None
    intent: str | None = None
    slots: dict[str, Any] = field(default_factory=dict)
    command_confidence: float | None = None
    addressed: bool | None = None
    speaker: str | None = None
    voice: str | None = None
    category: str | None = None
    valence: float
    arousal: float
    label: str
    emotion_confidence: float
    normalized: bool
    probabilities: dict[str, float] = field(default_factory=dict)
    personal: bool = False
    mood: dict[str, Any] | None = None
    """That voice's smoothed `valence` and `arousal`, and their `trend`; None without a voice."""


@dataclass(kw_only=True)
class UtteranceDropped(SpeechEvent):
    """Stands in for the finals that will not come."""

    type = "utterance.dropped"
    reason: str
    """One of not_speech, too_far, muted, too_old, overload, fault and stopping."""


@dataclass(kw_only=True)
class Keyword(Event):
    """A listed keyword was just heard, perhaps in the middle of an utterance."""

    type = "keyword"
    text: str
    """The keyword as it is listed."""
    confidence: float
    """From 0 to 1."""
    heard_at: float
    """Seconds into the audio stream at which it could be told."""
    maybe_echo: bool = False
    """The word occurs in what the robot itself is saying."""
    during_playback: bool = False
    """The robot was talking."""
    utterance: int | None = None
    """The utterance that was open, if one was."""
    stamp: float = 0.0
    """Unix seconds at `heard_at`."""
    file: str | None = None
    """From `analyze`: the file that held it."""
    channel: int | None = None
    """From `analyze --channel each`: the channel that held it."""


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


_KINDS: list[type[Event]] = [*SpeechEvent.__subclasses__(), Keyword, Status]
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
