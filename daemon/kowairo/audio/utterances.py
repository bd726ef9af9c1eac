"""A stream of samples in, utterances out."""

import math
from collections import deque
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

import numpy as np

from kowairo.audio import segmenter
from kowairo.audio.gate import Gate
from kowairo.audio.keyword_windows import KeywordWindows
from kowairo.audio.levels import level_db
from kowairo.audio.segmenter import Resumed, Segmenter, Span, Verdict, VerdictWanted
from kowairo.config import Settings
from kowairo.errors import PluginError
from kowairo.interfaces import FRAME, RATE, Detector, Samples

LONGEST_WHOLE_S = 60
"""The longest recording that can be taken as one utterance."""

_SECONDS = FRAME / RATE
_QUIET_DB = 6.0  # sound this close to the noise floor counts as a quiet room


class Attention(Enum):
    """What may be heard in some samples."""

    EVERYTHING = auto()
    KEYWORDS = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Utterance:
    """Speech to analyse. Times are seconds into the stream."""

    start: float
    end: float
    samples: Samples
    """The analysed span: the speech with its lead and tail."""
    level_db: float = 0.0
    snr_db: float = 0.0
    rejection: str | None = None
    """Why it should not be analysed, as a reason of `utterance.dropped`."""
    pauses: tuple[tuple[int, int], ...] = ()
    """The half-open ranges of `samples` that are silences inside the speech."""
    fragment: bool = False
    """It may be only a part of a sentence, so it must not be taken for a command."""


@dataclass(frozen=True)
class Began:
    start: float
    """Seconds into the stream."""


@dataclass(frozen=True)
class Paused:
    """Unless speech resumes or is split, the utterance will end with exactly these samples."""

    utterance: Utterance
    span: Span
    """What a verdict on this pause must name."""


@dataclass(frozen=True)
class Window:
    """Recent audio in which to look for keywords."""

    audio: Utterance
    """It is a fragment if its last word may be unfinished."""


Cut = Began | Paused | VerdictWanted | Resumed | Utterance | Window


class Cutter:
    """Cuts one stream. With `whole`, all its speech is one utterance.

    It wants no verdicts until `ask` is called. If it is `patient`, it then cuts no further while
    it is `waiting` for one, so that the cuts do not depend on how long the analysis takes.
    With `lookahead` it lags behind the samples, and so can skip the verdict on a pause that
    outlasts every wait.
    """

    def __init__(
        self,
        detector: Detector,
        settings: Settings,
        whole: bool = False,
        patient: bool = False,
        lookahead: bool = False,
    ) -> None:
        detector.reset()
        self._detector, self._whole = detector, whole
        self._gate = Gate(settings.replace(gate=False))
        self._segmenter = Segmenter(math.inf, math.inf, patient)
        self._windows: KeywordWindows | None = None
        self._frames: deque[Samples] = deque()  # the latest, as far back as a span may reach
        self._uncut: deque[tuple[Samples, float, Attention]] = deque()
        self._rest: Samples = np.empty(0, np.float32)
        self._lag = segmenter.LONGEST_WAIT if lookahead else 0
        self._ended = self._asks_at_ends = False
        self.length = 0
        """Samples taken."""
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        """Use these settings from the next frame on."""
        self._windows = (self._windows or KeywordWindows()) if settings.keywords else None
        if not self._whole:
            fixed = settings.silence_ms and round(settings.silence_ms / 1000 / _SECONDS)
            self._gate.settings = settings
            self._segmenter.wait = fixed or segmenter.USUAL_WAIT
            self._segmenter.cap = settings.max_utterance_s / _SECONDS

    def ask(self, at_ends: bool, about_speakers: bool) -> None:
        """Say which verdicts can be had: on the end of a turn, and on a change of speaker."""
        if not self._whole:
            self._segmenter.asks_at_ends = self._asks_at_ends = at_ends
            self._segmenter.asks_about_speakers = about_speakers

    @property
    def waiting(self) -> bool:
        return self._segmenter.waiting

    @property
    def floor_db(self) -> float:
        return self._gate.room.floor_db

    @property
    def ignored_s(self) -> int:
        """Seconds of speech that the gate took for background talk."""
        return int(self._gate.ignored * _SECONDS)

    def at_rest(self, level_db: float) -> bool:
        """Whether nobody is speaking, and a block of this level is only the sound of the room."""
        return level_db < self.floor_db + _QUIET_DB and not self._segmenter.speaking

    def robot_speaks(self) -> None:
        """The robot is answering, so the voice that it has just heard is no background talk."""
        self._gate.robot_speaks()

    def push(self, samples: Samples, attention: Attention = Attention.EVERYTHING) -> list[Cut]:
        """Take the next samples. How the stream is divided into calls makes no difference."""
        self.length += len(samples)
        self._rest = np.concatenate([self._rest, samples])
        self._detect(attention)
        return self._advance()

    def decide(self, span: Span, verdict: Verdict) -> list[Cut]:
        """Take the verdict on a pause, and cut what was held back for it."""
        return self._cuts(self._segmenter.decide(span, verdict)) + self._advance()

    def finish(self) -> list[Cut]:
        """The stream has ended: close what is open."""
        self._rest = np.pad(self._rest, (0, -len(self._rest) % FRAME))
        self._detect(Attention.EVERYTHING)
        self._ended = True
        return self._advance()

    def interrupt(self, reason: str) -> list[Cut]:
        """The stream has broken off. Half a command is worse than none, so it is rejected."""
        self._detector.reset()
        self._uncut.clear()
        if self._windows:
            self._windows.reset()
        return self._cuts(self._segmenter.break_off(), reason)

    def heard(self) -> Utterance | None:
        """The open utterance so far. Its final samples will begin with these, unless it splits."""
        span = self._segmenter.span
        if span is None:
            return None
        samples = self._audio(span.first, span.last)
        return Utterance(span.start * _SECONDS, span.end * _SECONDS, samples)

    def _detect(self, attention: Attention) -> None:
        whole = len(self._rest) - len(self._rest) % FRAME
        frames, self._rest = self._rest[:whole].reshape(-1, FRAME), self._rest[whole:]
        if whole:
            probabilities = np.ravel(self._detector.probabilities(frames))
            if len(probabilities) != len(frames):
                raise PluginError("the detector must give one probability for each frame")
            marks = [attention] * len(frames)
            self._uncut += zip(frames, probabilities.tolist(), marks, strict=True)

    def _advance(self) -> list[Cut]:
        cuts: list[Cut] = []
        while len(self._uncut) > (0 if self._ended else self._lag) and not self.waiting:
            if self._lag and self._segmenter.span:
                threshold, coming = (
                    self._gate.settings.vad_threshold,
                    islice(self._uncut, self._lag),
                )
                goes_on = any(probability >= threshold for _, probability, _ in coming)
                self._segmenter.asks_at_ends = self._asks_at_ends and goes_on
            cuts += self._take(*self._uncut.popleft())
        if self._ended and not self.waiting:
            self._ended = False
            self._segmenter.asks_at_ends = False
            cuts += self._cuts(self._segmenter.finish())
        return cuts

    def _take(self, frame: Samples, probability: float, attention: Attention) -> list[Cut]:
        self._frames.append(frame)
        if attention is Attention.EVERYTHING:
            activity = self._gate.judge(frame, probability)
            cuts = self._cuts(self._segmenter.step(activity))
            speech = activity.opens or (activity.holds and self._segmenter.span is not None)
        else:  # the gate must not learn the robot's voice as the sound of the room
            speech = probability >= self._gate.settings.vad_threshold
            cuts = self._cuts(self._segmenter.skip(speech))
        while len(self._frames) > self._segmenter.position - self._segmenter.needed_from:
            self._frames.popleft()
        if self._windows and attention is Attention.NOTHING:
            self._windows.reset()
        elif self._windows and (recent := self._windows.step(frame, speech)):
            end = self._segmenter.position * _SECONDS
            start = end - len(recent.samples) / RATE
            cuts.append(Window(Utterance(start, end, recent.samples, fragment=not recent.paused)))
        return cuts

    def _cuts(self, changes: list[segmenter.Change], interruption: str = "muted") -> list[Cut]:
        cuts: list[Cut] = []
        for change in changes:
            match change:
                case segmenter.Opened(start):
                    cuts.append(Began(start * _SECONDS))
                case segmenter.TailComplete(span):
                    closed = segmenter.Closed(span, self._segmenter.pauses)
                    cuts.append(Paused(self._utterance(closed, None), span))
                case segmenter.Closed():
                    cuts.append(self._utterance(change, interruption if change.cut_off else None))
                case _:
                    cuts.append(change)
        return cuts

    def _utterance(self, closed: segmenter.Closed, rejection: str | None) -> Utterance:
        span = closed.span
        speech = self._audio(span.start, span.end)
        level = level_db(speech)
        if max(map(level_db, speech.reshape(-1, FRAME))) < self._gate.opening_db - 1:
            rejection = rejection or "too_far"  # it began before the gate knew the room
        return Utterance(
            span.start * _SECONDS,
            span.end * _SECONDS,
            self._audio(span.first, span.last),
            level,
            level - self.floor_db,
            rejection,
            tuple(((a - span.first) * FRAME, (b - span.first) * FRAME) for a, b in closed.pauses),
            closed.fragment,
        )

    def _audio(self, first: int, last: int) -> Samples:
        oldest = self._segmenter.position - len(self._frames)
        return np.concatenate(list(islice(self._frames, first - oldest, last - oldest)))


def whole_cuts(samples: Samples, detector: Detector, settings: Settings) -> list[Cut]:
    """A recording as one utterance, from its first speech to its last, after its keyword windows.

    One with no speech spans the whole recording, and is rejected as not_speech.
    """
    cutter = Cutter(detector, settings, whole=True)
    cuts = cutter.push(samples) + cutter.finish()
    nothing = Utterance(0.0, len(samples) / RATE, samples, level_db(samples), 0.0, "not_speech")
    utterance = next((cut for cut in cuts if isinstance(cut, Utterance)), nothing)
    return [Began(utterance.start), *(cut for cut in cuts if isinstance(cut, Window)), utterance]


def whole_utterance(samples: Samples, detector: Detector, settings: Settings) -> Utterance:
    """The one utterance of `whole_cuts`."""
    utterance = whole_cuts(samples, detector, settings)[-1]
    assert isinstance(utterance, Utterance)
    return utterance
