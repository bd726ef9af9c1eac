"""What the pipeline's engines return. The daemon's own process imports this, so it stays light."""

from dataclasses import dataclass, field

from kowairo.commands.results import Interpretation
from kowairo.emotion.results import Emotion, Observation
from kowairo.speakers.results import KnownSpeaker


@dataclass(frozen=True)
class Greeting:
    """What a worker's engines say of themselves when they are ready."""

    notices: list[str] = field(default_factory=list)
    """What the user should be told about this set-up."""
    incremental: bool = False
    """The recogniser works as it is fed."""
    references: list[tuple[str, str]] = field(default_factory=list)
    """Texts, each with its language, whose neutral readings are worth rendering ahead."""
    known: list[KnownSpeaker] = field(default_factory=list)
    """The people whose profiles are loaded."""


@dataclass(frozen=True)
class Recognition:
    """What was said."""

    words: Interpretation
    confidence: float
    speech: bool = True
    """False if the recogniser could tell that this was no speech."""
    category: str | None = None
    """The speaking style of the nearest profile that fitted best."""
    finished: float | None = None
    """The recogniser's probability that the turn is over, if it can tell."""


@dataclass(frozen=True)
class Prosody:
    """What can be had without the words."""

    observation: Observation
    emotion: Emotion
    """The estimate without a reference, which stands in if the synthesiser fails or is shed."""
