"""How well listed phrases explain an utterance, next to any Japanese at all."""

import math
from collections.abc import Sequence
from functools import cached_property

from kowairo.hmm import features, graph
from kowairo.hmm.adaptation import Adapted
from kowairo.hmm.lexicon import Lexicon
from kowairo.hmm.likelihoods import Hearing, SpeakerModels
from kowairo.hmm.model import AcousticModel
from kowairo.interfaces import Samples

_MORA_PENALTY = -20.0
"""The log probability that the search for free kana adds for each mora."""
_MORA_COST = 8.0
"""How much of that penalty a free spelling still pays when it is compared with a text."""
_PHRASE_BEAM = 250.0


class Spotter:
    """A speaker's models with a list of phrases, given as they are spoken."""

    def __init__(
        self,
        model: AcousticModel,
        lexicon: Lexicon,
        adapted: Adapted | None = None,
        phrases: Sequence[str] = (),
    ) -> None:
        self.model, self.lexicon = model, lexicon
        self.models = SpeakerModels(model, adapted)
        self.morae = graph.word_loop(model, list(lexicon.morae.values()), _MORA_PENALTY)
        self.phrases = graph.phrase_list(model, list(map(lexicon.phones, phrases)))

    def examine(self, samples: Samples) -> "Evidence":
        return Evidence(self, self.models.hear(features.extract(samples)))


class Evidence:
    """What the best-fitting model makes of one utterance. Each part is worked out on demand."""

    def __init__(self, spotter: Spotter, hearing: Hearing) -> None:
        self._spotter, self._hearing = spotter, hearing.likeliest()
        [self.category] = self._hearing.likelihoods

    @cached_property
    def spelling(self) -> tuple[float, list[str]]:
        """The log likelihood and the kana of the best free spelling."""
        path, _ = self._hearing.decode(self._spotter.morae, 80)
        kana = list(self._spotter.lexicon.morae)
        refund = -(_MORA_PENALTY + _MORA_COST) * len(path.labels)
        return path.score + refund, [kana[index] for index in path.labels]

    def phrase(self) -> int | None:
        """The index of the most likely phrase, if the utterance is long enough for any."""
        path, _ = self._hearing.decode(self._spotter.phrases, _PHRASE_BEAM)
        return int(path.labels[0]) if len(path.labels) else None

    def likelihood_ratio(self, text: str) -> float:
        """The log likelihood of `text` less that of the free spelling: near zero if it was said."""
        return self.fit(graph.sentence(self._spotter.model, self._spotter.lexicon.sentence(text)))

    def fit(self, sentence: graph.Graph) -> float:
        """As `likelihood_ratio`, for a text whose graph is at hand."""
        score = self._hearing.score(sentence)
        return score - self.spelling[0] if score > -math.inf else score
