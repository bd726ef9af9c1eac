"""Keyword windows on their way through the recogniser. They wait for no utterance."""

from collections import deque
from dataclasses import dataclass
from typing import Any

from kowairo.audio.utterances import Utterance
from kowairo.commands.keyword_history import KeywordHistory
from kowairo.pipeline.keywords import keyword_events
from kowairo.pipeline.stage import Results, WorkerKind
from kowairo.pipeline.stages import KEYWORDS
from kowairo.service.scheduling.jobs import Analysis, Heard, Job, Stream
from kowairo.service.scheduling.utterance_queue import PendingUtterance, UtteranceQueue

_MOST_LIVE, _MOST_STORED = 16, 1024  # windows that may wait


@dataclass(frozen=True)
class _Look:
    analysis: Analysis
    history: KeywordHistory
    entry: PendingUtterance | None
    robot_text: str | None
    fields: dict[str, Any]


class KeywordLane:
    """Searches one window at a time, in order."""

    def __init__(self, queue: UtteranceQueue, live: bool) -> None:
        self._queue, self._live = queue, live
        self._looks: deque[_Look] = deque()
        self._current: _Look | None = None
        self._stream: Stream | None = None
        self._history = KeywordHistory()

    @property
    def behind(self) -> bool:
        """Whether a window is waiting for the lane."""
        return bool(self._looks)

    @property
    def busy(self) -> bool:
        return self.behind or self._current is not None

    def add(
        self, window: Utterance, heard: Heard, entry: PendingUtterance | None, stamp: float
    ) -> None:
        """Take a window. `entry` is the utterance that was open at its end, if one was."""
        if heard.stream is not self._stream:
            self._stream, self._history = heard.stream, KeywordHistory()
        if len(self._looks) >= (_MOST_LIVE if self._live else _MOST_STORED):
            self._skip()
        fields = {
            "utterance": entry.common["utterance"] if entry else None,
            "during_playback": heard.robot_text is not None,
            "stamp": stamp,
            "file": heard.stream.file,
            "channel": heard.stream.channel,
        }
        analysis = Analysis(Results(window), [KEYWORDS])
        self._looks.append(_Look(analysis, self._history, entry, heard.robot_text, fields))
        if entry:
            entry.windows += 1

    def take(self, worker: WorkerKind[Any]) -> Job | None:
        """The next search, if the lane is free. A live one that is behind skips what it can."""
        if worker != KEYWORDS.worker:
            return None
        if self._current is None and self._looks:
            # Windows overlap, so the next one holds the words of one that ends in mid-speech.
            replaceable = (
                len(self._looks) > 1 and self._looks[0].analysis.results.utterance.fragment
            )
            if self._live and replaceable:
                self._skip()
            self._current = self._looks.popleft()
        if self._current and self._current.analysis.ready():
            return Job(KEYWORDS, self._current.analysis, urgent=True)
        return None

    def collect(self) -> None:
        """Tell the keywords of a search that has ended."""
        look = self._current
        if look is None or not (look.analysis.hopeless or KEYWORDS in look.analysis.results):
            return
        self._current = None
        if look.entry:
            look.entry.windows -= 1
        if not look.analysis.hopeless:
            held = look.entry if self._queue.in_order else None
            (held.outbox if held else self._queue.urgent).extend(
                keyword_events(look.history, look.analysis.results, look.robot_text, **look.fields)
            )

    def abandon(self) -> None:
        """Give up every window."""
        if self._current:
            self._looks.append(self._current)
            self._current = None
        while self._looks:
            self._skip()

    def _skip(self) -> None:
        if entry := self._looks.popleft().entry:
            entry.windows -= 1
        self._queue.counters["shed_keyword_windows"] += 1
