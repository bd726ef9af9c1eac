"""What a worker process can be. Each imports only its own engines, and is warm when built."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kowairo.config import Settings
from kowairo.emotion.results import Baseline, Emotion
from kowairo.interfaces import RATE, Samples
from kowairo.models import store
from kowairo.pipeline.results import Observed


@dataclass(frozen=True)
class Greeting:
    """What a worker says when it is ready."""

    cost: float = 0.0
    """CPU seconds for a second of audio, by which a job that never ends is known."""
    notices: list[str] = field(default_factory=list)
    incremental: bool = False
    references: list[str] = field(default_factory=list)
    """Texts worth rendering ahead."""


class Recognizer:
    def __init__(self, settings: Settings, lanes: int) -> None:
        from kowairo.pipeline.recognition import RecognitionStage

        self._stage = RecognitionStage(settings, lanes)
        self.partial, self.final = self._stage.partial, self._stage.final
        self._cost = _warm_up(self.final)

    def greet(self) -> Greeting:
        stage = self._stage
        return Greeting(self._cost, stage.notices, stage.incremental, stage.references)

    def configure(self, settings: Settings) -> Greeting:
        self._stage.configure(settings)
        return self.greet()


class Prosody:
    def __init__(self, settings: Settings, lanes: int) -> None:
        from kowairo.emotion.analysis import EmotionAnalyzer
        from kowairo.emotion.embedding import EmbeddingExtractor

        self._stage, self._embedder = EmotionAnalyzer(settings), EmbeddingExtractor(settings)
        self.prefetch = self._stage.prefetch
        self.estimate(self._observed(_buzz()), "1 2")  # compiles the kernels, so it is not timed
        self._cost = _warm_up(lambda samples: self.estimate(self._observed(samples), "3 4"))

    def greet(self) -> Greeting:
        return Greeting(self._cost, self._stage.notices)

    def observe(self, samples: Samples) -> tuple[Observed, Emotion]:
        seen = self._observed(samples)
        return seen, self.estimate(seen, "")

    def glance(self, samples: Samples, neutral: tuple[float, float] | None) -> Emotion | None:
        seen = self._observed(samples)
        return self.estimate(seen, "", neutral) if seen.speech else None

    def estimate(
        self, seen: Observed, text: str, neutral: tuple[float, float] | None = None
    ) -> Emotion:
        baseline = Baseline(neutral=neutral)
        return self._stage.estimate(seen.observation, seen.embedding, text, "", baseline)

    def _observed(self, samples: Samples) -> Observed:
        return Observed(self._stage.observe(samples), self._embedder.embed(samples))


class Installer:
    """Fetches a model where the memory is given back, and where a signal can stop it."""

    def __init__(self, name: str, lanes: int) -> None:
        store.pull(name)

    def greet(self) -> Greeting:
        return Greeting()


ROLES: dict[str, Callable[[Any, int], Any]] = {
    "recognizer": Recognizer,
    "prosody": Prosody,
    "installer": Installer,
}


def _buzz() -> Samples:
    return (np.arange(RATE, dtype=np.float32) % 128 - 64) / np.float32(640)


def _warm_up(work: Callable[[Samples], object]) -> float:
    began = time.process_time()
    work(_buzz())
    return time.process_time() - began
