"""What is known about speakers. The daemon's parent process imports this, so it stays light."""

from dataclasses import dataclass
from typing import Any

from kowairo.emotion.results import Baseline
from kowairo.speakers.prints import Calibration, VoicePrint


@dataclass(frozen=True)
class VoiceSample:
    """The voice in one utterance. The default one says nothing about it."""

    print: VoicePrint | None = None
    seconds: float = 0.0
    """How long the speech is, without its pauses."""
    change: int | None = None
    """The index of the first pause at which the speaker clearly changes."""
    doubtful_change: bool = False
    """Whether that change might also be one person who alters their voice."""
    calibration: Calibration | None = None
    """How to read the cosines of `print`."""
    agitation: float = 0.0
    """How agitated the voice is, as `HearsAgitation` gives it, or else 0."""


@dataclass(frozen=True)
class KnownSpeaker:
    """An enrolled person, as the tracker needs them."""

    name: str
    prints: tuple[VoicePrint, ...] = ()
    """One for each style of speech. A profile without any names nobody."""
    baseline: Baseline | None = None
    """Their calm voice, as the current emotion model describes it."""
    adapted: bool = False
    """Whether their profile has HMMs."""


@dataclass(frozen=True)
class Identity:
    """Who said an utterance."""

    voice: str | None = None
    """An anonymous id that is unique within the run."""
    speaker: str | None = None
    """The name of the enrolled person."""
    channel: int | None = None
    """The channel that the voice is tied to, if each channel is one voice."""


@dataclass(frozen=True)
class Mood:
    """A voice's smoothed emotion, and how far that is from its own recent past."""

    valence: float
    arousal: float
    valence_trend: float
    arousal_trend: float

    def to_dict(self) -> dict[str, Any]:
        """The `mood` field of `utterance.final`."""
        trend = {"valence": self.valence_trend, "arousal": self.arousal_trend}
        return {"valence": self.valence, "arousal": self.arousal, "trend": trend}
