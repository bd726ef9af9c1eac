"""What the stages return. The daemon's parent process imports this, so it stays light."""

from dataclasses import dataclass

from kowairo.interfaces import Samples


@dataclass(frozen=True)
class Recognition:
    """What was said. The first six fields are those of `recognition.final`."""

    text: str
    reading: str | None
    confidence: float
    phrase: str | None = None
    speaker: str | None = None
    category: str | None = None
    speech: bool = True
    """False if the recogniser could tell that this was no speech."""
    spoken: str = ""
    """The text for the reference voice to read: listed words are replaced by their readings."""
    neutral: tuple[float, float] | None = None
    """From the speaker's profile: the valence and arousal of their calm voice."""


@dataclass(frozen=True)
class Observation:
    """What can be measured without knowing the words."""

    contours: Samples
    """Shape (frames, 32)."""
    embedding: Samples
    """Pooled over time; empty if the model uses none."""
    moments: Samples
    """The embedding in steps of time, at half precision."""
    quality: float = 1.0
    """From 0 to 1: lower for a recording that is very short, noisy or clipped."""
    speech: bool = True
    """False if the model could tell that this was no speech."""


@dataclass(frozen=True)
class Emotion:
    """How it sounded: the fields of `emotion.final`."""

    valence: float
    arousal: float
    label: str
    confidence: float
    normalized: bool
