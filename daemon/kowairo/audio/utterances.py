"""A stream of samples in, utterances out."""

import math
from collections import deque
from dataclasses import dataclass
from itertools import islice

import numpy as np

from kowairo.audio import segmenter
from kowairo.audio.gate import Gate
from kowairo.audio.levels import level_db
from kowairo.audio.segmenter import Resumed, Segmenter, Span
from kowairo.config import Settings
from kowairo.interfaces import FRAME, RATE, Detector, Samples

LONGEST_WHOLE_S = 60
"""The longest recording that can be taken as one utterance."""

_SECONDS = FRAME / RATE
_QUIET_BATCH = 8  # frames
_QUIET_DB = 6.0


@dataclass(frozen=True)
class Began:
    start: float
    """Seconds into the stream."""


@dataclass(frozen=True)
class Paused:
    """Unless speech resumes, the utterance will end with exactly these samples."""

    samples: Samples


@dataclass(frozen=True)
class Utterance:
    start: float
    end: float
    samples: Samples
    """The analysed span: the speech with its lead and tail."""
    level_db: float
    snr_db: float
    rejection: str | None = None
    """Why it should not be analysed, as a reason of `utterance.dropped`."""


Cut = Began | Paused | Resumed | Utterance


class Cutter:
    """Cuts one stream. With `whole`, all its speech is one utterance."""

    def __init__(self, detector: Detector, settings: Settings, whole: bool = False) -> None:
        detector.reset()
        self._detector = detector
        self._gate = Gate(settings.replace(gate=False))
        self._segmenter = Segmenter(wait=math.inf, cap=math.inf)
        if not whole:
            self.configure(settings)
        self._frames: deque[Samples] = deque()  # the latest, as far back as a span may reach
        self._rest: Samples = np.empty(0, np.float32)
        self.length = 0
        """Samples taken."""

    def configure(self, settings: Settings) -> None:
        """Use these settings from the next frame on."""
        self._gate.settings = settings
        self._segmenter.wait = round((settings.silence_ms or 500) / 1000 / _SECONDS)
        self._segmenter.cap = settings.max_utterance_s / _SECONDS

    @property
    def floor_db(self) -> float:
        return self._gate.room.floor_db

    @property
    def ignored_s(self) -> int:
        """Seconds of speech that the gate took for background talk."""
        return int(self._gate.ignored * _SECONDS)

    def push(self, samples: Samples, muted: bool = False) -> list[Cut]:
        """Take the next samples. How the stream is divided into calls makes no difference."""
        self.length += len(samples)
        self._rest = np.concatenate([self._rest, samples])
        # The detector costs far less a frame in batches, and nobody waits on a quiet room.
        idle = not muted and not self._segmenter.span and len(self._rest) < _QUIET_BATCH * FRAME
        if idle and level_db(samples) < self.floor_db + _QUIET_DB:
            return []
        return self._judge(muted)

    def finish(self) -> list[Cut]:
        """The stream has ended: close what is open."""
        self._rest = np.pad(self._rest, (0, -len(self._rest) % FRAME))
        return self._judge() + [self._cut(change) for change in self._segmenter.close()]

    def interrupt(self, reason: str) -> list[Cut]:
        """The stream has broken off. Half a command is worse than none, so it is rejected."""
        self._detector.reset()
        return [self._cut(change, reason) for change in self._segmenter.close(interrupted=True)]

    def heard(self) -> Samples | None:
        """The open utterance so far. Its final samples will begin with these, unless it splits."""
        span = self._segmenter.span
        return self._audio(span.first, span.last) if span else None

    def _judge(self, muted: bool = False) -> list[Cut]:
        whole = len(self._rest) - len(self._rest) % FRAME
        frames, self._rest = self._rest[:whole].reshape(-1, FRAME), self._rest[whole:]
        cuts: list[Cut] = []
        if muted:
            self._detector.reset()
            for frame in frames:
                cuts += self._take(frame, self._segmenter.skip())
        elif whole:
            probabilities = self._detector.probabilities(frames).tolist()
            for frame, probability in zip(frames, probabilities, strict=True):
                activity = self._gate.judge(frame, probability)
                cuts += self._take(frame, self._segmenter.step(activity))
        return cuts

    def _take(self, frame: Samples, changes: list[segmenter.Change]) -> list[Cut]:
        self._frames.append(frame)
        cuts = [self._cut(change) for change in changes]
        while len(self._frames) > self._segmenter.position - self._segmenter.needed_from:
            self._frames.popleft()
        return cuts

    def _cut(self, change: segmenter.Change, interruption: str = "muted") -> Cut:
        match change:
            case segmenter.Opened(start):
                return Began(start * _SECONDS)
            case segmenter.Paused(span):
                return Paused(self._audio(span.first, span.last))
            case segmenter.Closed(span, cut_off):
                return self._utterance(span, interruption if cut_off else None)
        return change

    def _utterance(self, span: Span, rejection: str | None) -> Utterance:
        speech = self._audio(span.start, span.end)
        level = level_db(speech)
        if max(map(level_db, speech.reshape(-1, FRAME))) < self._gate.opening_db - 1:
            rejection = rejection or "too_far"  # it began before the gate knew the room
        samples = self._audio(span.first, span.last)
        start, end = span.start * _SECONDS, span.end * _SECONDS
        return Utterance(start, end, samples, level, level - self.floor_db, rejection)

    def _audio(self, first: int, last: int) -> Samples:
        oldest = self._segmenter.position - len(self._frames)
        return np.concatenate(list(islice(self._frames, first - oldest, last - oldest)))


def whole_utterance(samples: Samples, detector: Detector, settings: Settings) -> Utterance:
    """A recording as one utterance, from its first speech to its last.

    One with no speech spans the whole recording, and is rejected as not_speech.
    """
    cutter = Cutter(detector, settings, whole=True)
    for cut in cutter.push(samples) + cutter.finish():
        if isinstance(cut, Utterance):
            return cut
    return Utterance(0.0, len(samples) / RATE, samples, level_db(samples), 0.0, "not_speech")
