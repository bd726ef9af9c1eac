"""What passes between the listener, the scheduler and the workers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from kowairo.audio.utterances import Cut
from kowairo.interfaces import Samples
from kowairo.service.scheduling.utterance_queue import Analysis, PendingUtterance

Role = Literal["recognizer", "prosody"]


@dataclass(frozen=True)
class Heard:
    """What a block of input brought."""

    cuts: Sequence[Cut]
    position: float
    """Seconds into the stream at the end of the block."""
    captured: float
    """The monotonic time at that point."""
    so_far: Samples | None = None
    """The open utterance, where partial results are wanted."""
    playback: bool = False
    """The robot was talking."""
    file: str | None = None


@dataclass(eq=False)
class Job:
    """A call of a worker's method."""

    method: str
    arguments: tuple[Any, ...]
    seconds: float = 0.0
    """How much audio it concerns."""
    entry: PendingUtterance | None = None
    analysis: Analysis | None = None
    """None for a partial."""
    alone: bool = False
    """It is a second try: if the worker dies again, no other utterance goes with it."""
