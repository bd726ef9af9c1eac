"""The utterances in progress, and the order in which their events may be told."""

from collections import Counter, deque
from dataclasses import asdict, dataclass, field
from typing import Any

from kowairo import events
from kowairo.emotion.results import Emotion
from kowairo.interfaces import Samples
from kowairo.pipeline.results import Observed, Recognition


@dataclass(eq=False)
class Analysis:
    """The work on one span of audio. If speech resumes, it is thrown away."""

    samples: Samples
    recognition: Recognition | None = None
    observation: Observed | None = None
    fallback: Emotion | None = None
    """The estimate without a reference, ready in case the synthesiser fails or is shed."""
    emotion: Emotion | None = None
    started: set[str] = field(default_factory=set)
    failed: set[str] = field(default_factory=set)

    @property
    def speech(self) -> bool:
        """False once either stage has said that this is no speech."""
        return all(result.speech for result in (self.recognition, self.observation) if result)


@dataclass(eq=False)
class PendingUtterance:
    """One utterance, from `speech.start` to its last event."""

    common: dict[str, Any]
    """The fields of every SpeechEvent."""
    analysis: Analysis | None = None
    captured: float | None = None
    """When the audio that ended it was captured. None while it is open."""
    ended: float = 0.0
    """When `speech.end` was told."""
    recognized: bool = False
    done: bool = False
    outbox: list[events.Event] = field(default_factory=list)

    def tell(self, kind: type[events.SpeechEvent], **values: Any) -> None:
        self.outbox.append(kind(**self.common, **values))


class UtteranceQueue:
    """Keeps the promise that `speech.end` is followed by both finals or by a drop, in order."""

    def __init__(self, in_order: bool = False) -> None:
        """With `in_order`, all of one utterance's events come before any of the next one's."""
        self._in_order = in_order
        self.entries: list[PendingUtterance] = []
        self.counters: Counter[str] = Counter(utterances=0, finals=0, dropped=0)
        self.latencies: deque[float] = deque(maxlen=20)

    @property
    def waiting(self) -> list[PendingUtterance]:
        """Utterances that have ended and are owed a result, oldest first."""
        return [entry for entry in self.entries if entry.captured is not None and not entry.done]

    def open(self, **common: Any) -> PendingUtterance:
        self.counters["utterances"] += 1
        entry = PendingUtterance({"utterance": self.counters["utterances"], **common})
        entry.tell(events.SpeechStart)
        self.entries.append(entry)
        return entry

    def drop(self, entry: PendingUtterance, reason: str) -> None:
        entry.tell(events.UtteranceDropped, reason=reason)
        entry.done = True
        self.counters.update(("dropped", f"dropped_{reason}"))

    def settle(self, language: str, now: float) -> None:
        """Tell each final that is ready and has no earlier one to wait for."""
        recognitions_due = emotions_due = True
        for entry in self.waiting:
            analysis = entry.analysis
            assert analysis
            if not analysis.speech:
                self.drop(entry, "not_speech")
                continue
            heard = analysis.recognition
            if recognitions_due and not entry.recognized and heard and analysis.observation:
                names = ("text", "reading", "confidence", "phrase", "speaker", "category")
                values = {name: getattr(heard, name) for name in names}
                entry.tell(events.RecognitionFinal, language=language, **values)
                entry.recognized = True
            if emotions_due and entry.recognized and analysis.emotion:
                entry.tell(events.EmotionFinal, **asdict(analysis.emotion))
                entry.done = True
                self.counters["finals"] += 1
                self.latencies.append(now - entry.ended)
            recognitions_due &= entry.recognized
            emotions_due &= entry.done

    def drain(self) -> tuple[list[events.Event], list[PendingUtterance]]:
        """The events to publish now, and the entries that they complete."""
        told: list[events.Event] = []
        finished = []
        for entry in self.entries:
            told += entry.outbox
            entry.outbox = []
            if entry.done:
                finished.append(entry)
            elif self._in_order:
                break
        self.entries = [entry for entry in self.entries if entry not in finished]
        return told, finished
