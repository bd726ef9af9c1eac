"""The Python API: both stages in the caller's process."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kowairo.audio.conversion import converted, limited, stream_file
from kowairo.audio.utterances import LONGEST_WHOLE_S, Cutter, Utterance, whole_utterance
from kowairo.config import load_settings
from kowairo.emotion.analysis import EmotionAnalyzer
from kowairo.emotion.embedding import EmbeddingExtractor
from kowairo.emotion.results import Baseline, Emotion
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Block, Samples, load_plugin
from kowairo.models.store import with_models
from kowairo.pipeline.recognition import RecognitionStage
from kowairo.pipeline.results import Recognition

_MOST_CHANNELS = 64


@dataclass(frozen=True)
class Result:
    """One utterance."""

    start: float
    """Seconds into the audio."""
    end: float
    recognition: Recognition
    emotion: Emotion


class Analyzer:
    """Gives the daemon's results without a daemon. Load it once, and use it from one thread."""

    def __init__(self, config: str | Path | None = None, **settings: Any) -> None:
        """`settings` override the configuration, as flags do. Missing models are fetched."""
        self.settings = loaded = load_settings(config, settings)
        self._detector = load_plugin("detectors", loaded.detector)()
        self.recognition = with_models(lambda: RecognitionStage(loaded), loaded)
        self.emotion = EmotionAnalyzer(loaded)
        self.embedder = with_models(lambda: EmbeddingExtractor(loaded), loaded)

    def analyze(
        self, audio: str | Path | ArrayLike, rate: int = RATE, whole: bool = False
    ) -> list[Result]:
        """The utterances in a file, or in an array at `rate` of shape (n,) or (n, channels).

        An array holds floats in -1..1, or signed integers at their type's full scale. With
        `whole`, all the speech is one utterance. What is not speech gives no result.
        """
        results = []
        for utterance in self.utterances(audio, rate, whole):
            observation = self.emotion.observe(utterance.samples)
            embedding = self.embedder.embed(utterance.samples)
            if embedding.speech and (heard := self.recognition.final(utterance.samples)).speech:
                emotion = self.emotion.estimate(
                    observation, embedding, heard.spoken, "", Baseline(neutral=heard.neutral)
                )
                results.append(Result(utterance.start, utterance.end, heard, emotion))
        return results

    def utterances(
        self, audio: str | Path | ArrayLike, rate: int = RATE, whole: bool = False
    ) -> Iterator[Utterance]:
        """The spans that `analyze` looks at."""
        if isinstance(audio, str | Path):
            pieces = stream_file(audio, self.settings.channel)
        else:
            pieces = converted(_blocks(np.asarray(audio), rate), self.settings.channel)
        for cut in self._cuts(pieces, whole):
            if isinstance(cut, Utterance) and not cut.rejection:
                yield cut

    def _cuts(self, pieces: Iterable[Samples], whole: bool) -> Iterator[object]:
        if whole:
            samples = limited(pieces, LONGEST_WHOLE_S, "the audio")
            yield whole_utterance(samples, self._detector, self.settings)
            return
        cutter = Cutter(self._detector, self.settings)
        for piece in pieces:
            yield from cutter.push(piece)
        yield from cutter.finish()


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
