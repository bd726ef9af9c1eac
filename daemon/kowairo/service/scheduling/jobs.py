"""What passes between the input, the scheduler and the workers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from kowairo.audio.segmenter import Span, Verdict
from kowairo.audio.utterances import Cut, Utterance
from kowairo.interfaces import RATE
from kowairo.pipeline.stage import Results, Stage


@dataclass(frozen=True, eq=False)
class Stream:
    """One source of utterances: the daemon's input, a file, or a channel of one."""

    decide: Callable[[Span, Verdict], None]
    """Hands a verdict back to its segmenter."""
    file: str | None = None
    channel: int | None = None


@dataclass(frozen=True)
class Heard:
    """What a block of input brought."""

    stream: Stream
    cuts: Sequence[Cut]
    position: float
    """Seconds into the stream at the end of the block."""
    captured: float
    """The monotonic time at that point."""
    so_far: Utterance | None = None
    """The open utterance, where partial results are wanted."""
    playback: bool = False
    """The robot was talking."""
    robot_text: str | None = None
    """What it said, if it was talking a moment ago. It is empty if the words are not known."""
    foreseen: Sequence[Utterance] = ()
    """Later spans of a file, on which verdicts will probably be wanted."""


@dataclass(eq=False)
class Analysis:
    """The work on one span of audio."""

    results: Results
    targets: Sequence[Stage[Any, Any]] = ()
    """The stages that are wanted so far."""
    started: set[Stage[Any, Any]] = field(default_factory=set)
    failed: set[Stage[Any, Any]] = field(default_factory=set)
    """The stages that have had their first try."""
    broken: bool = False
    """A stage that has no fallback has failed for good."""

    @property
    def hopeless(self) -> bool:
        return self.broken or not self.results.speech

    def ready(self) -> list[Stage[Any, Any]]:
        """The wanted stages that have all their inputs and have not been started."""
        return [
            stage
            for stage in ([] if self.hopeless else self.results.missing(self.targets))
            if stage not in self.started and all(each in self.results for each in stage.inputs)
        ]

    def ended_as(self, utterance: Utterance) -> "Analysis":
        """The work for an utterance that has ended: this, if it is sound and of those samples."""
        results = Results(utterance) if self.broken else self.results.ended_as(utterance)
        return self if results is self.results else Analysis(results)

    def give_up(self, stage: Stage[Any, Any]) -> None:
        """Do without a stage, by its fallback if it has one."""
        if stage.fallback is None:
            self.broken = True
        elif stage not in self.results:
            self.results[stage] = stage.fallback(self.results)


@dataclass(eq=False)
class Job:
    """One stage of one analysis, for a worker to run."""

    stage: Stage[Any, Any]
    analysis: Analysis
    urgent: bool = False
    """It has a lane of its own."""
    cancel: Callable[[], None] | None = None
    """Asks its worker to stop it."""

    def __post_init__(self) -> None:
        self.analysis.started.add(self.stage)
        self.alone = self.stage in self.analysis.failed
        """It is a second try: if the worker dies again, no other utterance goes with it."""

    @property
    def seconds(self) -> float:
        """How much audio it concerns."""
        return len(self.analysis.results.utterance.samples) / RATE
