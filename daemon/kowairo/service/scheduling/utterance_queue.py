"""The utterances in progress, and the order in which their events may be published."""

from collections import Counter, deque
from dataclasses import dataclass, field, replace
from typing import Any

from kowairo import events
from kowairo.service.scheduling.jobs import Analysis, Stream


@dataclass(eq=False)
class PendingUtterance:
    """One utterance, from `speech.start` to its last event."""

    stream: Stream
    common: dict[str, Any]
    """The fields of every SpeechEvent."""
    analysis: Analysis | None = None
    """While the utterance is open, this is of its latest pause. Resumed speech discards it."""
    captured: float | None = None
    """When the audio that ended it was captured. None while it is open."""
    ended: float = 0.0
    """When `speech.end` was told."""
    finals: int = 0
    """How many of the plan's finals have been told."""
    done: bool = False
    windows: int = 0
    """How many of its keyword windows are still to be searched."""
    outbox: list[events.Event] = field(default_factory=list)

    def tell(self, event: events.SpeechEvent) -> None:
        self.outbox.append(replace(event, **self.common))


class UtteranceQueue:
    """Holds each utterance until all of its events have been taken out."""

    def __init__(self, in_order: bool = False) -> None:
        """With `in_order`, all of one utterance's events come before any of the next one's."""
        self.in_order = in_order
        self.entries: list[PendingUtterance] = []
        self.urgent: list[events.Event] = []
        """Events that wait for no utterance."""
        self.counters: Counter[str] = Counter(utterances=0, finals=0, dropped=0)
        self.latencies: deque[float] = deque(maxlen=20)

    @property
    def waiting(self) -> list[PendingUtterance]:
        """Utterances that have ended and are owed a result, oldest first."""
        return [entry for entry in self.entries if entry.captured is not None and not entry.done]

    @property
    def unanswered(self) -> list[PendingUtterance]:
        """Those of the waiting utterances that have had no final yet."""
        return [entry for entry in self.waiting if not entry.finals]

    def before(self, entry: PendingUtterance) -> list[PendingUtterance]:
        """The earlier utterances that are still owed a result."""
        return [other for other in self.entries[: self.entries.index(entry)] if not other.done]

    def open(self, stream: Stream, **common: Any) -> PendingUtterance:
        self.counters["utterances"] += 1
        common |= {"utterance": self.counters["utterances"]}
        entry = PendingUtterance(stream, common | {"file": stream.file, "channel": stream.channel})
        entry.tell(events.SpeechStart())
        self.entries.append(entry)
        return entry

    def complete(self, entry: PendingUtterance, now: float) -> None:
        """Count an utterance whose last final has been told."""
        entry.done = True
        self.counters["finals"] += 1
        self.latencies.append(now - entry.ended)

    def drop(self, entry: PendingUtterance, reason: str) -> None:
        entry.tell(events.UtteranceDropped(reason=reason))
        entry.done = True
        self.counters.update(("dropped", f"dropped_{reason}"))

    def drain(self) -> tuple[list[events.Event], list[PendingUtterance]]:
        """The events to publish now, and the entries that they complete."""
        told, self.urgent, finished = self.urgent, [], []
        for entry in self.entries:
            if entry.done and not entry.windows:
                finished.append(entry)
            elif self.in_order:
                break
            if self.in_order:  # keywords follow `speech.start`, however long each took to find
                entry.outbox[1:] = sorted(entry.outbox[1:], key=lambda e: e.type != "keyword")
            told += entry.outbox
            entry.outbox = []
        self.entries = [entry for entry in self.entries if entry not in finished]
        return told, finished
