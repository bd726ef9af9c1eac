"""The Python API: every stage in the caller's process."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kowairo.audio.conversion import channel_count, converted, limited, stream_file
from kowairo.audio.segmenter import VerdictWanted
from kowairo.audio.utterances import (
    LONGEST_WHOLE_S,
    Cut,
    Cutter,
    Paused,
    Utterance,
    Window,
    whole_cuts,
)
from kowairo.commands.keyword_history import KeywordHistory
from kowairo.config import load_settings
from kowairo.errors import KowairoError
from kowairo.events import EmotionFinal, Keyword, RecognitionFinal, UtteranceFinal
from kowairo.interfaces import RATE, Block, Samples, load_plugin
from kowairo.pipeline.finals import plan_for
from kowairo.pipeline.keywords import keyword_events
from kowairo.pipeline.runner import Pipeline
from kowairo.pipeline.stage import Results
from kowairo.pipeline.stages import EMOTION_WORKER, KEYWORDS

Audio = str | Path | ArrayLike

_MOST_CHANNELS = 64


@dataclass(frozen=True)
class Result:
    """One utterance."""

    start: float
    """Seconds into the audio."""
    end: float
    recognition: RecognitionFinal
    emotion: EmotionFinal
    mood: dict[str, Any] | None = None
    """As in `utterance.final`."""
    keywords: list[Keyword] = field(default_factory=list)
    """The keywords that were heard since the result before."""
    channel: int | None = None
    """With `channel="each"`: the channel that held it."""


class Analyzer:
    """Gives the daemon's results without a daemon. Load it once, and use it from one thread."""

    def __init__(self, config: str | Path | None = None, **settings: Any) -> None:
        """`settings` override the configuration, as flags do. Missing models are fetched."""
        self.settings = load_settings(config, settings)
        self._detector = load_plugin("detectors", self.settings.detector)()
        self.pipeline = Pipeline(self.settings)
        self._plan = plan_for(self.settings, self.pipeline.greeting.incremental)
        self.pipeline.engines(EMOTION_WORKER)

    def analyze(self, audio: Audio, rate: int = RATE, whole: bool = False) -> list[Result]:
        """The utterances in a file, or in an array at `rate` of shape (n,) or (n, channels).

        An array holds floats in -1..1, or signed integers at their type's full scale. With
        `whole`, all the speech is one utterance. What is not speech gives no result.
        """
        if not self.settings.each_channel:
            return list(self._results(audio, rate, whole, None))
        if isinstance(audio, str | Path):
            count = channel_count(audio)
        else:
            count = (*np.asarray(audio).shape, 1, 1)[1]
        found = [one for n in range(count) for one in self._results(audio, rate, whole, n)]
        return sorted(found, key=lambda result: result.start)

    def utterances(
        self, audio: Audio, rate: int = RATE, whole: bool = False
    ) -> Iterator[Utterance]:
        """The spans that `analyze` looks at."""
        cuts = self._cuts(audio, rate, whole, None)
        return (cut.utterance for cut in cuts if isinstance(cut, Results))

    def _results(self, audio: Audio, rate: int, whole: bool, own: int | None) -> Iterator[Result]:
        history, keywords, number = KeywordHistory(), [], 0
        for cut in self._cuts(audio, rate, whole, own):
            if isinstance(cut, Window):
                keywords += keyword_events(
                    history, self.pipeline.run(Results(cut.audio), [KEYWORDS])
                )
            elif self.pipeline.run(cut, self._plan.finals).speech:
                start, end, number = cut.utterance.start, cut.utterance.end, number + 1
                told: dict[type, Any] = {}
                for event in (event for final in self._plan.finals for event in cut[final]):
                    event.utterance, event.start, event.end, event.channel = number, start, end, own
                    told[type(event)] = event
                finals = told[RecognitionFinal], told[EmotionFinal], told[UtteranceFinal].mood
                yield Result(start, end, *finals, keywords, own)
                keywords = []

    def _cuts(
        self, audio: Audio, rate: int, whole: bool, own: int | None
    ) -> Iterator[Results | Window]:
        """Each keyword window, and each utterance with what its verdict has worked out already."""
        self.pipeline.conversation.begin(own)
        channel = self.settings.channel if own is None else own
        if isinstance(audio, str | Path):
            pieces = stream_file(audio, channel)
        else:
            pieces = converted(_blocks(np.asarray(audio), rate), channel)
        cutter = Cutter(self._detector, self.settings, patient=True, lookahead=True)
        cutter.ask(bool(self._plan.end_of_turn), bool(self._plan.speaker_change))
        paused, judged = None, None
        for cuts in map(deque, self._pushed(cutter, pieces, whole)):
            while cuts:
                match cut := cuts.popleft():
                    case Paused():
                        paused = cut
                    case VerdictWanted() if paused:
                        plan = self._plan.asked(cut)
                        judged, stages = Results(paused.utterance), iter(plan.verdicts)
                        while (verdict := plan.verdict(judged)) is None:
                            self.pipeline.run(judged, [next(stages)])
                        cuts += cutter.decide(paused.span, verdict)
                    case Window():
                        yield cut
                    case Utterance(rejection=None):
                        yield judged.ended_as(cut) if judged else Results(cut)

    def _pushed(
        self, cutter: Cutter, pieces: Iterable[Samples], whole: bool
    ) -> Iterator[list[Cut]]:
        if whole:
            samples = limited(pieces, LONGEST_WHOLE_S, "the audio")
            yield whole_cuts(samples, self._detector, self.settings)
        else:
            yield from map(cutter.push, pieces)
            yield cutter.finish()


def _blocks(array: Any, rate: int) -> Iterator[Block]:
    array = array[:, None] if array.ndim == 1 else array
    if array.ndim != 2 or not 0 < array.shape[1] <= _MOST_CHANNELS or array.dtype.kind not in "if":
        raise KowairoError(
            f"cannot analyse {array.dtype} of shape {array.shape}; "
            "give floats or signed integers of shape (samples,) or (samples, channels)"
        )
    if not 4000 <= rate <= 768_000:
        raise KowairoError(f"{rate} is no sample rate; give it in Hz, such as 16000")
    scale = 2.0 ** (1 - 8 * array.itemsize) if array.dtype.kind == "i" else 1.0
    if array.size and np.abs(array).max() * scale > 64:
        raise KowairoError("the samples are far outside -1..1; scale them, or give int16")
    for start in range(0, len(array), int(rate)):
        yield Block((array[start : start + int(rate)] * scale).astype(np.float32), int(rate))
