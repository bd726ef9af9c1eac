"""One take through the daemon's own cutter, recogniser and feature extractor."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock

import msgspec
import numpy as np

from kowairo.audio.conversion import read_audio
from kowairo.audio.utterances import LONGEST_WHOLE_S, whole_utterance
from kowairo.config import Settings
from kowairo.emotion.analysis import EmotionAnalyzer
from kowairo.emotion.embedding import EmbeddingExtractor
from kowairo.emotion.features import Features
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Detector, Samples, load_plugin
from kowairo.models.store import with_models
from kowairo.pipeline.results import Recognition
from kowairo.pipeline.runner import Pipeline
from kowairo.prosody.functionals import feature_vector
from kowairo.prosody.groups import GROUPS, METHODS
from kowairo.prosody.normalization import normalize
from kowairo.training import cache
from kowairo.training.corpora.corpus import Example

_LONGEST_SESSION_S = 4 * 3600
_one_at_a_time = Lock()  # a Dask worker may have threads, and the engines are for one


@dataclass(frozen=True)
class Measurement:
    prosody: Samples
    """Shape (3, 384): with every group normalised by each of METHODS."""
    embedding: Samples
    moments: Samples
    quality: float
    seconds: float
    """Of the speech itself."""
    text: str
    normalized: bool
    """Whether there was a reference. Without one, the rows of `prosody` are alike."""
    heard: bool
    """False if the VAD or the recogniser would have dropped it."""
    neutral: tuple[float, float] = (0.0, 0.0)
    """From the speaker's profile, if the recogniser used one."""


@dataclass(frozen=True)
class Measurer:
    """How takes are measured. With `recognized`, the given text is ignored."""

    features: Features
    settings: Settings
    recognized: bool = False

    def __call__(self, examples: Sequence[Example]) -> list[Measurement | str]:
        """For each take its measurement, or why there is none."""
        with _one_at_a_time:
            return [self._cached(example) for example in examples]

    @cached_property
    def _keys(self) -> tuple[str, str]:
        """Of the recognition, and of the features whatever their combination."""
        hearing = msgspec.structs.asdict(self.settings.replace(model="", language="xx"))
        for name in ("phrases", "words", "vosk_model", "whisper_model", "hmm_model"):
            hearing[name] = cache.content(hearing[name])
        described = msgspec.to_builtins(self.features) | {"combination": None}
        voices = [cache.content(voice.name) for voice in self.features.voices.values()]
        return cache.key(hearing), cache.key(described, voices, cache.feature_code())

    def _cached(self, example: Example) -> Measurement | str:
        clip = example.clip
        try:
            if not clip.path.is_file():
                return f"cannot find {clip.path}; paths are relative to the manifest"
            sound = (cache.content(clip.path), clip.channel, clip.span, example.change, example.vad)
        except OSError as error:
            return f"cannot read {clip.path}: {error.strerror}"
        heard_key = cache.key(self._keys[0], sound, clip.language)
        key = cache.key(heard_key, self._keys[1], None if self.recognized else clip.text)
        # A profile can change under the same name.
        lasting = not (self.recognized and self.settings.speaker)
        if lasting and (found := cache.load(key, Measurement)):
            return found
        try:
            samples = _samples(example, self.settings.channel)
        except KowairoError as error:
            return str(error)
        measurement = self._measure(example, samples, heard_key if lasting else None)
        if lasting:
            cache.store(key, measurement)
        return measurement

    def _measure(self, example: Example, samples: Samples, heard_key: str | None) -> Measurement:
        settings = self.settings.replace(language=example.clip.language)
        seconds, heard = len(samples) / RATE, True
        if example.vad:
            utterance = whole_utterance(samples, _detector(settings.detector), settings)
            samples, seconds = utterance.samples, utterance.end - utterance.start
            heard = utterance.rejection is None
        text = spoken = example.clip.text
        neutral = (0.0, 0.0)
        if self.recognized:
            result = cache.load(heard_key, Recognition) if heard_key else None
            if result is None:
                result = _recognizer(settings, self._keys[0]).recognize(samples)
                if heard_key:
                    cache.store(heard_key, result)
            text, spoken, heard = result.words.text, result.words.spoken, heard and result.speech
        extractor, analyzer = _extractor(
            msgspec.json.encode(self.features), settings, self._keys[1]
        )
        seen, embedding = analyzer.observe(samples), extractor.embed(samples)
        aligned = analyzer.align(seen, spoken)
        versions = [
            normalize(seen.contours, aligned.warped, dict.fromkeys(GROUPS, method))
            if aligned
            else seen.contours
            for method in METHODS
        ]
        values = np.array([feature_vector(version) for version in versions])
        observed = embedding.mean, embedding.moments, seen.quality
        return Measurement(values, *observed, seconds, text, bool(aligned), bool(heard), neutral)


def _samples(example: Example, channel: int | None) -> Samples:
    clip = example.clip
    if clip.span is None:
        samples = read_audio(clip.path, channel, LONGEST_WHOLE_S)
    else:
        start, end = (max(0, round(seconds * RATE)) for seconds in clip.span)
        samples = _session(clip.path, clip.channel, cache.content(clip.path))[start:end]
    if not samples.any() or len(samples) > LONGEST_WHOLE_S * RATE:
        raise KowairoError(f"an utterance in {clip.path} is silent, empty or over a minute long")
    return example.change(samples) if example.change else samples


# The arguments that begin with an underscore keep a changed file from being taken for the old one.


@lru_cache(2)
def _session(path: Path, channel: int | None, _content: object) -> Samples:
    return read_audio(path, channel, _LONGEST_SESSION_S)


@lru_cache(1)
def _detector(name: str) -> Detector:
    return load_plugin("detectors", name)()


@lru_cache(2)
def _recognizer(settings: Settings, _key: str) -> Pipeline:
    return Pipeline(settings)


@lru_cache(8)
def _extractor(
    features: bytes, settings: Settings, _key: str
) -> tuple[EmbeddingExtractor, EmotionAnalyzer]:
    described = msgspec.json.decode(features, type=Features)
    return with_models(lambda: EmbeddingExtractor(settings, described), settings), EmotionAnalyzer(
        settings, described
    )
