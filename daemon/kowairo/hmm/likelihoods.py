"""Hearing an utterance with all of a speaker's models at once (Li et al., figure 1)."""

import math
from dataclasses import dataclass

import numpy as np

from kowairo.hmm.adaptation import Adapted
from kowairo.hmm.graph import Graph
from kowairo.hmm.model import AcousticModel, Floats, Scorer
from kowairo.hmm.viterbi import Path, search

GENERAL = "general"
"""The category that is reported when the speaker's first-level model fits best."""
WORD_PENALTY = -24.0
BEAM = 120.0


@dataclass(frozen=True)
class Hearing:
    """One utterance's state likelihoods under each model, shape (frames, states) each."""

    likelihoods: dict[str, Floats]

    def decode(self, graph: Graph, beam: float = BEAM) -> tuple[Path, str]:
        """The most likely path under any of the models, and that model's category."""
        paths = ((search(graph, own, beam), name) for name, own in self.likelihoods.items())
        return max(paths, key=lambda found: found[0].score)

    def score(self, graph: Graph) -> float:
        """The exact log likelihood of the best path."""
        return self.decode(graph, math.inf)[0].score

    def fit(self) -> float:
        """The log likelihood under the best model when any state may follow any other."""
        return max(map(_fit, self.likelihoods.values()))

    def likeliest(self) -> "Hearing":
        """Only the model that fits best when any state may follow any other."""
        name = max(self.likelihoods, key=lambda name: _fit(self.likelihoods[name]))
        return Hearing({name: self.likelihoods[name]})


class SpeakerModels:
    """A speaker's models, or without `adapted` the speaker-independent one."""

    def __init__(self, model: AcousticModel, adapted: Adapted | None = None) -> None:
        adapted = adapted or Adapted(model.means)
        rooms = [room for room in (adapted, adapted.noisy) if room]
        self._general = Scorer(model, np.array([room.speaker for room in rooms]))
        self._names = list(adapted.categories)
        self._categories = [
            Scorer(model, np.array([room.categories[name] for name in self._names]))
            for room in rooms
        ]

    def hear(self, features: Floats) -> Hearing:
        """Score an utterance with the models for a quiet or a noisy room, whichever fit better."""
        general = self._general(features)
        room = int(np.argmax([_fit(likelihoods) for likelihoods in general]))
        own = self._categories[room](features) if self._names else ()
        return Hearing({GENERAL: general[room], **dict(zip(self._names, own, strict=True))})


def _fit(likelihoods: Floats) -> float:
    return float(likelihoods.max(axis=1).sum())
