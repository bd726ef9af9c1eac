"""One example through the daemon's own cutter, pipeline and feature code."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any

import msgspec
import numpy as np

from kowairo.audio.utterances import Utterance, whole_utterance
from kowairo.config import Settings
from kowairo.emotion.analysis import EmotionAnalyzer
from kowairo.emotion.embedding import EmbeddingExtractor
from kowairo.emotion.features import Features
from kowairo.emotion.results import Baseline
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Detector, Samples, load_plugin
from kowairo.language.scripts import written_language
from kowairo.models.store import with_models
from kowairo.pipeline.runner import Pipeline
from kowairo.pipeline.stage import Results, Stage
from kowairo.pipeline.stages import BASELINE, RECOGNITION
from kowairo.prosody.functionals import feature_vector
from kowairo.prosody.groups import GROUPS, METHODS
from kowairo.prosody.normalization import normalize
from kowairo.training import cache
from kowairo.training.corpora.audio import fingerprint, read_example
from kowairo.training.corpora.corpus import Example

_one_at_a_time = Lock()  # a Dask worker may have threads, and the engines are for one


@dataclass(frozen=True)
class Measurement:
    """All that training and evaluation need to know of one example."""

    prosody: Samples
    """Shape (3, 384): with every group normalised by each of METHODS."""
    embedding: Samples
    moments: Samples
    quality: float
    seconds: float
    """The length of the speech itself."""
    text: str
    normalized: bool
    """Whether there was a reference. Without one, the rows of `prosody` are alike."""
    heard: bool
    """False if the VAD or the recogniser would have dropped it."""
    fingerprint: int = 0
    baseline: Baseline | None = None
    """The speaker's calm voice, if it is known."""


@dataclass(frozen=True)
class _Words:
    """The text of an example, as it was given or recognised."""

    text: str
    spoken: str
    language: str
    speech: bool = True
    baseline: Baseline | None = None


@dataclass(frozen=True)
class Measurer:
    """How examples are measured. With `recognized`, the given text is ignored."""

    features: Features
    settings: Settings
    recognized: bool = False

    def __call__(self, examples: Sequence[Example]) -> list[Measurement | str]:
        """For each example its measurement, or why there is none."""
        with _one_at_a_time:
            return [self._cached(example) for example in examples]

    @cached_property
    def _keys(self) -> tuple[str, str]:
        """The cache keys of the recognition, and of the features whatever their combination."""
        hearing = msgspec.structs.asdict(self.settings.replace(model="", language="xx"))
        for name in ("phrases", "intents", "words", "vosk_model", "whisper_model", "hmm_model"):
            hearing[name] = cache.content(hearing[name])
        described = msgspec.to_builtins(self.features) | {"combination": None}
        voices = [cache.content(voice.name) for voice in self.features.voices.values()]
        return cache.key(hearing, cache.source_code()), cache.key(described, voices)

    def _cached(self, example: Example) -> Measurement | str:
        clip = example.clip
        # A profile can change under the same name.
        lasting = not (self.recognized and self.settings.speaker)
        try:
            change = example.change and (example.change, cache.change_code())
            sound = fingerprint(clip), change, example.vad
            heard_key = cache.key(self._keys[0], sound, clip.language)
            key = cache.key(heard_key, self._keys[1], None if self.recognized else clip.text)
            if lasting and (found := cache.load(key, Measurement)):
                return found
            samples = read_example(example, self.settings.channel)
        except KowairoError as error:
            return str(error)
        measurement = self._measure(example, samples, heard_key if lasting else None)
        if lasting:
            cache.store(key, measurement)
        return measurement

    def _measure(self, example: Example, samples: Samples, heard_key: str | None) -> Measurement:
        clip, settings = example.clip, self.settings.replace(language=example.clip.language)
        utterance = Utterance(0.0, len(samples) / RATE, samples)
        if example.vad:
            utterance = whole_utterance(samples, _detector(settings.detector), settings)
        words = _Words(clip.text, clip.text, written_language(clip.text, settings.languages))
        if self.recognized:
            words = self._recognize(utterance, settings, heard_key)
        extractor, analyzer = _engines(msgspec.json.encode(self.features), settings, self._keys[1])
        embedding, seen = extractor.embed(utterance.samples), analyzer.observe(utterance.samples)
        aligned = analyzer.align(seen, words.spoken, words.language)
        versions = [
            normalize(seen.contours, aligned.warped, dict.fromkeys(GROUPS, method))
            if aligned
            else seen.contours
            for method in METHODS
        ]
        return Measurement(
            np.array([feature_vector(version) for version in versions]),
            embedding.mean,
            embedding.moments,
            seen.quality,
            utterance.end - utterance.start,
            words.text,
            normalized=bool(aligned),
            heard=utterance.rejection is None and words.speech,
            fingerprint=fingerprint(clip),
            baseline=words.baseline,
        )

    def _recognize(self, utterance: Utterance, settings: Settings, key: str | None) -> _Words:
        if key and (found := cache.load(key, _Words)):
            return found
        stages: list[Stage[Any, Any]] = (
            [RECOGNITION, BASELINE] if settings.speaker else [RECOGNITION]
        )
        results = _pipeline(settings, self._keys[0]).run(Results(utterance), stages, insist=True)
        heard = results[RECOGNITION]
        said = heard.words
        words = _Words(said.text, said.spoken, said.language, heard.speech, results.get(BASELINE))
        if key:
            cache.store(key, words)
        return words


# The arguments that begin with an underscore keep a changed file from being taken for the old one.


@lru_cache(1)
def _detector(name: str) -> Detector:
    return load_plugin("detectors", name)()


@lru_cache(2)
def _pipeline(settings: Settings, _key: str) -> Pipeline:
    return Pipeline(settings)


@lru_cache(8)
def _engines(
    features: bytes, settings: Settings, _key: str
) -> tuple[EmbeddingExtractor, EmotionAnalyzer]:
    described = msgspec.json.decode(features, type=Features)
    extractor = with_models(lambda: EmbeddingExtractor(settings, described), settings)
    return extractor, EmotionAnalyzer(settings, described)
