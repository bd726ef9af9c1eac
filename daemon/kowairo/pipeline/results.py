"""What the stages return. The daemon's parent process imports this, so it stays light."""

from dataclasses import dataclass

from kowairo.emotion.results import Embedding, Observation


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
class Observed:
    """What can be measured without knowing the words."""

    observation: Observation
    embedding: Embedding

    @property
    def speech(self) -> bool:
        return self.embedding.speech
