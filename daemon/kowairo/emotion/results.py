"""What the emotion stages take and give. Every process imports this, so it stays light."""

from dataclasses import dataclass, field

from kowairo.interfaces import Samples


@dataclass(frozen=True)
class Embedding:
    """What the model's embedder makes of an utterance."""

    mean: Samples
    """The mean of the frames. It is empty if the model uses no embedder."""
    moments: Samples
    """The frames averaged in short runs, shape (runs, dimensions), at half precision."""
    speech: bool = True
    """False if the model could tell that this was no speech."""


@dataclass(frozen=True)
class Observation:
    """The prosody of an utterance, which is measured without knowing its words."""

    contours: Samples
    """Shape (frames, 32)."""
    quality: float = 1.0
    """From 0 to 1: lower for a recording that is very short, noisy or clipped."""


@dataclass(frozen=True)
class Baseline:
    """How one person sounds when calm."""

    embedding: Samples | None = None
    """The mean of `Embedding.mean` over their calm utterances."""
    utterances: int = 0
    """How many utterances that mean was taken over."""
    neutral: tuple[float, float] | None = None
    """The valence and arousal of their calm voice, for a model that takes no embedding."""


@dataclass(frozen=True)
class Emotion:
    """How an utterance sounded: the fields of `emotion.final`."""

    valence: float
    arousal: float
    label: str
    confidence: float
    normalized: bool
    probabilities: dict[str, float] = field(default_factory=dict)
    """The probability of each label. It is empty if the model gives none."""
    personal: bool = False
    """Whether the person's own calm voice was the baseline."""
