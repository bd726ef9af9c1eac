"""Where utterances begin and end: a state machine over frames, with no audio, clock or I/O."""

import math
from dataclasses import dataclass
from itertools import groupby

LEAD = 10
"""Frames analysed before the speech (320 ms), so that no first syllable is lost."""
TAIL = 5
"""Frames analysed after it (160 ms), whatever the end-of-speech wait."""
SHORTEST_WAIT = 9
"""Frames of silence (288 ms) before any verdict takes effect."""
USUAL_WAIT = 16
"""Frames of silence (512 ms) that end a turn in doubt, or when there is no verdict."""
LONGEST_WAIT = 47
"""Frames of silence (1.5 s) that end a turn which is judged to be unfinished."""

_CONFIRMATION = 2  # frames in a row that open or resume an utterance
_SOFT_START = 12  # frames before those that may yet turn out to be its beginning
_SHORTEST_PAUSE = 3  # frames of silence inside an utterance at which the speaker may change
_CLEAR_ONSET = 6  # frames of silence that show that speech after a mute began only then
_STILL_TALKING = 3  # a voice in this many last frames of a mute is not the robot's echo


@dataclass(frozen=True)
class Activity:
    """What one frame holds."""

    opens: bool
    """It is surely speech."""
    holds: bool
    """It is enough like speech to continue an utterance."""
    level_db: float


@dataclass(frozen=True)
class Span:
    """Half-open ranges of frames: the speech itself, and what is analysed."""

    start: int
    end: int
    first: int
    last: int


@dataclass(frozen=True)
class Verdict:
    """What the analysis of a paused utterance tells the segmenter."""

    wait: int | None = None
    """The frames of silence that end it, or None for the segmenter's own wait."""
    split: int | None = None
    """The index of a pause inside it at which another speaker takes over."""
    doubtful: bool = False
    """The split may have cut one person's sentence in two."""


@dataclass(frozen=True)
class Opened:
    start: int


@dataclass(frozen=True)
class TailComplete:
    """Unless speech resumes, the utterance will close with this span."""

    span: Span


@dataclass(frozen=True)
class VerdictWanted:
    """The pause is now long enough for a verdict to take effect."""

    about_end: bool = True
    """False if only a change of speaker is in question."""


@dataclass(frozen=True)
class Resumed:
    """Speech goes on after a pause."""


@dataclass(frozen=True)
class Closed:
    span: Span
    pauses: tuple[tuple[int, int], ...] = ()
    """The half-open ranges of the silences inside it."""
    cut_off: bool = False
    """An interruption came in the middle of the speech."""
    fragment: bool = False
    """Its sentence may have begun before it, or may go on after it."""


Change = Opened | TailComplete | VerdictWanted | Resumed | Closed


class Segmenter:
    """Closes an utterance after `wait` silent frames, and splits one that reaches `cap` frames."""

    def __init__(self, wait: float, cap: float, patient: bool = False) -> None:
        """A `patient` segmenter is `waiting` for each verdict, as stored input allows."""
        self.wait, self.cap, self._patient = wait, cap, patient
        self.asks_at_ends = False
        """Whether every pause gets a verdict, which may change the wait."""
        self.asks_about_speakers = False
        """Whether an utterance with pauses inside it gets a verdict, which may split it."""
        self.position = 0
        """Frames seen."""
        self._free = 0  # no span may begin before this frame
        self._safe = 0  # speech that begins before this frame may be the rest of a sentence
        self._run = 0
        self._start: int | None = None
        self._end = 0
        self._frames: list[Activity] = []  # since the start, or what may become it
        self._muted_voice = -math.inf  # the position after the last frame of speech under a mute
        self._verdict: Verdict | None = None
        self._asked = self._ending = False

    @property
    def speaking(self) -> bool:
        """Whether an utterance is open."""
        return self._start is not None

    @property
    def span(self) -> Span | None:
        """The open utterance, as it would be if it closed now."""
        if self._start is None:
            return None
        first = max(self._free, self._start - LEAD)
        return Span(self._start, self._end, first, min(self._end + TAIL, self.position))

    @property
    def pauses(self) -> tuple[tuple[int, int], ...]:
        """The half-open ranges of the silences inside the open utterance."""
        return () if self._start is None else self._pauses_before(self._end)

    @property
    def needed_from(self) -> int:
        """The earliest frame that a span may yet include."""
        span = self.span
        return span.first if span else max(0, self.position - len(self._frames) - LEAD)

    @property
    def waiting(self) -> bool:
        """Whether `decide` must be called before the next frame."""
        return self._patient and self._asked and self._verdict is None

    def step(self, frame: Activity) -> list[Change]:
        """Take the next frame."""
        self.position += 1
        self._run = self._run + 1 if frame.opens else 0
        self._frames.append(frame)
        if self._start is None:
            self._frames = self._frames[-_SOFT_START:] if frame.holds else []
            if self._run < _CONFIRMATION:
                return []
            self._start, self._end = self.position - len(self._frames), self.position
            return [Opened(self._start)]
        silent = self.position - self._end
        if self._run >= _CONFIRMATION or (frame.holds and silent <= TAIL):
            self._end, self._verdict, self._asked = self.position, None, False
            changes: list[Change] = [Resumed()] if silent > TAIL else []
            return changes + (self._split_long() if len(self._frames) >= self.cap else [])
        return (self._tail_complete() if silent == TAIL else []) + self._wait_on()

    def decide(self, span: Span, verdict: Verdict) -> list[Change]:
        """Take the verdict on a paused span. One that comes too late is ignored."""
        if span != self.span or self._verdict:
            return []
        self._verdict = verdict
        return self._wait_on()

    def skip(self, voice: bool = False) -> list[Change]:
        """Pass over a frame that must not be heard. `voice` says that it holds speech."""
        changes = self.close(interrupted=True)
        self.position += 1
        self._free = self.position
        if voice:
            self._muted_voice = self.position
        talking = self.position - self._muted_voice < _STILL_TALKING
        self._safe = int(max(0, self._muted_voice + (USUAL_WAIT if talking else _CLEAR_ONSET)))
        return changes

    def break_off(self) -> list[Change]:
        """Audio is missing here, so speech straight after it may be the rest of a sentence."""
        changes = self.close(interrupted=True)
        self._free = self.position
        self._safe = max(self._safe, self.position + _CLEAR_ONSET)
        return changes

    def finish(self) -> list[Change]:
        """No frame will follow. The open utterance closes once its verdict, if any, is there."""
        if self._start is None:
            return []
        self._ending = True
        early = self.position - self._end < TAIL and self._wants_verdict
        return (self._tail_complete() if early else []) + self._wait_on()

    def close(self, interrupted: bool = False) -> list[Change]:
        """End the open utterance, if there is one, without waiting."""
        span, pauses = self.span, self.pauses
        self._start, self._run, self._frames = None, 0, []
        self._verdict, self._asked = None, False
        if span is None:
            return []
        self._free = span.last
        cut_off = interrupted and span.end == self.position
        return [Closed(span, pauses, cut_off, fragment=interrupted or span.start < self._safe)]

    @property
    def _wants_verdict(self) -> bool:
        return self.asks_at_ends or (self.asks_about_speakers and bool(self.pauses))

    def _tail_complete(self) -> list[Change]:
        assert self.span
        return [TailComplete(self.span)]

    def _wait_on(self) -> list[Change]:
        """What follows from the length of the pause, and from the verdict if it has come."""
        silent = math.inf if self._ending else self.position - self._end
        if silent < max(TAIL, min(SHORTEST_WAIT, self.wait)):
            return []
        changes: list[Change] = []
        if not (self._verdict or self._asked) and self._wants_verdict:
            self._asked, changes = True, [VerdictWanted(self.asks_at_ends)]
        verdict = self._verdict or Verdict()
        if verdict.split is not None:
            assert self._start is not None
            middle = sum(self.pauses[verdict.split]) // 2 - self._start
            self._verdict, self._asked = None, False
            return self._split(middle, verdict.doubtful) + self._tail_complete() + self._wait_on()
        if not self.waiting and silent >= (verdict.wait or self.wait):
            changes += self.close()
        return changes

    def _pauses_before(self, end: int) -> tuple[tuple[int, int], ...]:
        assert self._start is not None
        pauses, at = [], self._start
        for holds, run in groupby(frame.holds for frame in self._frames[: end - self._start]):
            length = len(list(run))
            if not holds and length >= _SHORTEST_PAUSE:
                pauses.append((at, at + length))
            at += length
        return tuple(pauses)

    def _split_long(self) -> list[Change]:
        """Cut an utterance that has reached the cap, in the best pause of its second half."""
        frames = self._frames

        def loudness(at: int) -> float:
            return sum(frame.level_db + 100 * frame.holds for frame in frames[at - 4 : at + 4])

        return self._split(min(range(len(frames) // 2, len(frames) - 4), key=loudness), True)

    def _split(self, cut: int, doubtful: bool) -> list[Change]:
        """Close the first `cut` frames, and open the rest. The two spans meet there."""
        span, frames = self.span, self._frames
        assert span
        end = next(at for at in range(cut, 0, -1) if frames[at - 1].holds)
        start = next(at for at in range(cut, len(frames)) if frames[at].holds)
        pauses = self._pauses_before(span.start + end)
        self._free = span.start + min(cut, end + TAIL)
        self._start, self._frames = span.start + start, frames[start:]
        closed = Span(span.start, span.start + end, span.first, self._free)
        fragment = doubtful or span.start < self._safe
        if doubtful:
            self._safe = self._start + 1
        return [Closed(closed, pauses, fragment=fragment), Opened(self._start)]
