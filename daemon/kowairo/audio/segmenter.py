"""Where utterances begin and end: a state machine over frames, with no audio, clock or I/O."""

from dataclasses import dataclass

LEAD = 10
"""Frames analysed before the speech (320 ms), so that no first syllable is lost."""
TAIL = 5
"""Frames analysed after it (160 ms), whatever the end-of-speech wait."""

_CONFIRMATION = 2  # frames in a row that open or resume an utterance
_SOFT_START = 12  # frames before those that may yet turn out to be its beginning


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
class Opened:
    start: int


@dataclass(frozen=True)
class Paused:
    """The tail is complete. Unless speech resumes, the utterance will close with this span."""

    span: Span


@dataclass(frozen=True)
class Resumed:
    pass


@dataclass(frozen=True)
class Closed:
    span: Span
    cut_off: bool = False
    """An interruption came in the middle of the speech."""


Change = Opened | Paused | Resumed | Closed


class Segmenter:
    """Closes an utterance after `wait` silent frames, and splits one that reaches `cap` frames."""

    def __init__(self, wait: float, cap: float) -> None:
        self.wait, self.cap = wait, cap
        self.position = 0
        """Frames seen."""
        self._free = 0  # no span may begin before this frame
        self._run = 0
        self._start: int | None = None
        self._end = 0
        self._frames: list[Activity] = []  # since the start, or what may become it

    @property
    def span(self) -> Span | None:
        """The open utterance, as it would be if it closed now."""
        if self._start is None:
            return None
        first = max(self._free, self._start - LEAD)
        return Span(self._start, self._end, first, min(self._end + TAIL, self.position))

    @property
    def needed_from(self) -> int:
        """The earliest frame that a span may yet include."""
        span = self.span
        return span.first if span else max(0, self.position - len(self._frames) - LEAD)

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
            self._end = self.position
            changes: list[Change] = [Resumed()] if silent > TAIL else []
            return changes + (self._split() if len(self._frames) >= self.cap else [])
        if silent >= max(self.wait, TAIL):
            return self.close()
        span = self.span
        return [Paused(span)] if span and silent == TAIL else []

    def skip(self) -> list[Change]:
        """Pass over a frame that must not be heard. No span will include it."""
        changes = self.close(interrupted=True)
        self.position += 1
        self._free = self.position
        return changes

    def close(self, interrupted: bool = False) -> list[Change]:
        """End the open utterance, if there is one, without waiting."""
        span, self._start, self._run, self._frames = self.span, None, 0, []
        if span is None:
            return []
        self._free = span.last
        return [Closed(span, cut_off=interrupted and span.end == self.position)]

    def _split(self) -> list[Change]:
        """Cut in the best pause of the second half. The two spans meet there."""
        span, frames = self.span, self._frames
        assert span

        def loudness(at: int) -> float:
            return sum(frame.level_db + 100 * frame.holds for frame in frames[at - 4 : at + 4])

        cut = min(range(len(frames) // 2, len(frames) - 4), key=loudness)
        end = next(at for at in range(cut, 0, -1) if frames[at - 1].holds)
        start = next(at for at in range(cut, len(frames)) if frames[at].holds)
        self._free = span.start + min(cut, end + TAIL)
        self._start, self._frames = span.start + start, frames[start:]
        closed = Span(span.start, span.start + end, span.first, self._free)
        return [Closed(closed), Opened(self._start)]
