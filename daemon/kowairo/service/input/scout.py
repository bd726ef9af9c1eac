"""Reading ahead in a file, to guess which spans will be analysed before they are asked for."""

from collections import deque
from collections.abc import Iterator

from kowairo.audio.segmenter import VerdictWanted
from kowairo.audio.utterances import Cut, Cutter, Paused, Utterance
from kowairo.config import Settings
from kowairo.interfaces import RATE, Detector, Samples


class Scout:
    """Cuts a stream as if every verdict were in doubt, so it never has to wait for one."""

    def __init__(self, detector: Detector, settings: Settings) -> None:
        self.replay = _Replay()
        """The detector for a cutter that is given the blocks from `behind`. It costs nothing."""
        self._cutter = Cutter(_Recording(detector, self.replay), settings.replace(keywords=None))
        self._cutter.ask(at_ends=True, about_speakers=False)
        self._paused: Utterance | None = None
        self._blocks: deque[Samples] = deque()
        self._lead = 0  # the samples in those blocks

    def push(self, samples: Samples) -> list[Utterance]:
        """Take the next block, and give the spans on which a verdict will probably be wanted."""
        spans = self._spans(self._cutter.push(samples))
        self._blocks.append(samples)
        self._lead += len(samples)
        return spans

    def finish(self) -> list[Utterance]:
        """The same for the end of the stream."""
        return self._spans(self._cutter.finish())

    def behind(self, leaving_s: float) -> Iterator[Samples]:
        """Hand on the oldest blocks, until at most `leaving_s` seconds of them are left."""
        while self._lead > leaving_s * RATE:
            self._lead -= len(self._blocks[0])
            yield self._blocks.popleft()

    def _spans(self, cuts: list[Cut]) -> list[Utterance]:
        spans = []
        for cut in cuts:
            if isinstance(cut, Paused):
                self._paused = cut.utterance
            elif isinstance(cut, VerdictWanted) and self._paused:
                spans.append(self._paused)
        return spans


class _Replay(deque[Samples]):
    """A detector that gives the answers of another again."""

    def reset(self) -> None:
        """There is no state to forget."""

    def probabilities(self, frames: Samples) -> Samples:
        return self.popleft()


class _Recording:
    """A detector whose answers are kept."""

    def __init__(self, detector: Detector, answers: _Replay) -> None:
        self._detector, self._answers = detector, answers

    def reset(self) -> None:
        self._detector.reset()

    def probabilities(self, frames: Samples) -> Samples:
        self._answers.append(self._detector.probabilities(frames).copy())
        return self._answers[-1]
