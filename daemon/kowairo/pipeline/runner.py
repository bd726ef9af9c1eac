"""Running the stages one after another, in this process."""

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np

from kowairo.audio.utterances import Utterance
from kowairo.config import Settings
from kowairo.interfaces import RATE, Samples
from kowairo.models.store import with_models
from kowairo.pipeline.conversation import Conversation
from kowairo.pipeline.results import Greeting, Recognition
from kowairo.pipeline.stage import Results, Setup, Stage, WorkerKind
from kowairo.pipeline.stages import DAEMON, RECOGNITION, RECOGNIZER_WORKER

_Engines = TypeVar("_Engines")


class Pipeline:
    """Each worker's engines are loaded when a stage first needs them. It is for one thread."""

    def __init__(self, settings: Settings, fetch: bool = True) -> None:
        """Unless `fetch` is false, a missing model is downloaded."""
        self.settings, self._fetch = settings, fetch
        self._setup = Setup.read(settings)
        self.conversation = Conversation(self._setup)
        self._engines: dict[WorkerKind[Any], Any] = {DAEMON: self.conversation}

    def engines(self, worker: WorkerKind[_Engines]) -> _Engines:
        if worker not in self._engines:

            def load() -> _Engines:
                return worker.load(self._setup, 1)

            self._engines[worker] = with_models(load, self.settings) if self._fetch else load()
            if worker is RECOGNIZER_WORKER:
                self.conversation.configure(self.settings, self.greeting.known)
        return self._engines[worker]

    @property
    def greeting(self) -> Greeting:
        """What the recogniser's engines say of themselves."""
        return self.engines(RECOGNIZER_WORKER).greeting()

    def run(
        self, results: Results, targets: Iterable[Stage[Any, Any]], insist: bool = False
    ) -> Results:
        """Add `targets` and the stages that they need to `results`, and return it.

        What is there already is not worked out again. The work stops once a stage finds that the
        utterance is not speech, unless `insist` is true.
        """
        for stage in results.missing(targets):
            if results.speech or insist:
                results.add(stage, self.engines(stage.worker))
        return results

    def recognize(self, samples: Samples) -> Recognition:
        """The words in one whole utterance, even if it sounds like noise."""
        return self.run(results_for(samples), [RECOGNITION], insist=True)[RECOGNITION]


def results_for(samples: Samples) -> Results:
    """No results yet, for samples that are one whole utterance."""
    return Results(Utterance(0.0, len(samples) / RATE, np.asarray(samples, np.float32)))
