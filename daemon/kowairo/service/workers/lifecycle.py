"""What a worker does besides its stages. These functions are sent to it, and run there."""

import time
from typing import TYPE_CHECKING, Any

import numpy as np

from kowairo.interfaces import RATE, Samples
from kowairo.models import store
from kowairo.pipeline import stages
from kowairo.pipeline.results import Greeting
from kowairo.pipeline.runner import results_for
from kowairo.pipeline.stage import Setup, WorkerKind

if TYPE_CHECKING:
    from kowairo.emotion.analysis import EmotionAnalyzer
    from kowairo.pipeline.recognition import RecognitionEngines


def _install(name: Any, lanes: int) -> None:
    store.pull(name)


INSTALLER = WorkerKind("installer", _install)
"""Fetches the model that it is given in place of a setup. A signal can stop it there."""


def warm_up(kind: WorkerKind[Any], engines: Any) -> tuple[Greeting, float]:
    """Run the engines once. Gives their greeting, and the CPU seconds for a second of audio."""
    if kind == stages.EMOTION_WORKER:
        engines.align(engines.observe(_buzz()), "1 2")  # This compiles the kernels.
        began = time.process_time()
        engines.align(engines.observe(_buzz()), "3 4")
        return Greeting(engines.notices), time.process_time() - began
    began = time.process_time()
    if kind == stages.RECOGNIZER_WORKER:
        results = results_for(_buzz())
        for stage in results.missing([stages.END_OF_TURN]):
            results.add(stage, engines)
        return engines.greeting(), time.process_time() - began
    return Greeting(), 0.0


def configure(engines: "RecognitionEngines", setup: Setup) -> Greeting:
    return engines.configure(setup)


def prefetch(analyzer: "EmotionAnalyzer", reference: tuple[str, str]) -> None:
    analyzer.prefetch(*reference)


def _buzz() -> Samples:
    return (np.arange(RATE, dtype=np.float32) % 128 - 64) / np.float32(640)
