"""The label as probabilities, and the person's own calm voice as the reference."""

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from kowairo.emotion.labels import COUNTS_AS, LEAST_CONFIDENCE, SECTORS, WORDS
from kowairo.emotion.network import Weights
from kowairo.emotion.results import Baseline
from kowairo.interfaces import Samples

LEAST_FOR_ANGER = 0.5
"""A wrong `angry` costs a robot more than `uncertain`, so anger must be likelier than not."""

_LEAD = 1.02  # how far `neutral` is put ahead when it gets the benefit of the doubt
_LEAST_CALM_ODDS = 0.6  # against all other labels together, which keeps it clear of `uncertain`
_FULL_SHARE = 0.9
_PRIOR_UTTERANCES = 0.33  # a baseline is pulled towards the average voice as if by so many
_KINDS = np.array([COUNTS_AS.get(word, word) for word in WORDS])
_ANGLES = np.radians([np.mean(angles) for angles in SECTORS.values()])
_DIRECTIONS = np.pad([np.cos(_ANGLES), np.sin(_ANGLES)], ((0, 0), (1, 0)))  # neutral has none
_SAME_KIND = _KINDS[:, None] == _KINDS

_Positive = Annotated[float, Meta(gt=0, le=1000)]


def baseline_share(utterances: Any) -> Any:
    """How much of a baseline is subtracted. One of few utterances is partly about their words."""
    return _FULL_SHARE * utterances / (utterances + _PRIOR_UTTERANCES)


class Prior(msgspec.Struct, frozen=True):
    """How the networks' scores are corrected for speech that they were not trained on."""

    gain: _Positive = 1.0
    """What the scores are multiplied by."""
    odds: dict[str, _Positive] = {}
    """How many times as likely as `neutral` a label must be, or `neutral` is put first."""

    def probabilities(self, scores: Samples) -> Samples:
        """The probability of each of WORDS for one utterance."""
        weights = np.exp(self.gain * (scores - scores.max()))
        of_kind = _SAME_KIND @ weights
        best, calm = of_kind.argmax(), of_kind[0]
        if _KINDS[best] == "neutral" or of_kind[best] < self.odds.get(_KINDS[best], 1) * calm:
            # Most speech is calm, so calm gets the benefit of the doubt, but only just.
            others = of_kind[_KINDS != "neutral"].max(), (weights.sum() - calm) * _LEAST_CALM_ODDS
            weights[0] += max(0, _LEAD * max(others) - calm)
        return weights / weights.sum()


class Labelling(msgspec.Struct, frozen=True):
    """How the label is found."""

    networks: Annotated[int, Meta(ge=1, le=32)] = 3
    """How many learn it from the mean embedding, jointly with valence and arousal."""
    agreement: Annotated[float, Meta(ge=0, le=100)] = 3.0
    """What a label's score gains for each unit that the estimate lies in its direction."""
    stranger: Prior = Prior()
    personal: Prior = Prior()
    """This holds in place of `stranger` when there is a baseline."""


@dataclass(frozen=True)
class Classifier:
    """The networks that score each label, and what turns their scores into probabilities."""

    labelling: Labelling
    networks: tuple[Weights, ...]
    """Their outputs are valence, arousal, and a score for each of WORDS."""
    calm: Samples
    """The mean embedding of calm speech, to which a baseline moves a person's calm voice."""
    usual_novelty: float
    """Nearly all training speech has less novelty than this."""

    def shift(self, baseline: Baseline | None) -> Samples:
        """What is added to a person's embedding. It is zero without a baseline that fits."""
        if not baseline or baseline.embedding is None or len(baseline.embedding) != len(self.calm):
            return np.zeros_like(self.calm)
        share = np.float32(baseline_share(baseline.utterances))
        return share * (self.calm - np.asarray(baseline.embedding, np.float32))

    def probabilities(
        self,
        scores: Samples,
        points: Samples,
        personal: NDArray[np.bool_],
        novelty: Samples,
        evidence: Samples,
    ) -> Samples:
        """A column for each of WORDS. Unfamiliar sounds get flatter rows.

        So do utterances whose `evidence` is under 1, because they are short or poorly recorded.
        """
        scores = scores + self.labelling.agreement * points @ _DIRECTIONS
        priors = self.labelling.stranger, self.labelling.personal
        rows = zip(personal.tolist(), scores * np.sqrt(evidence)[:, None], strict=True)
        found = np.array([priors[has_baseline].probabilities(row) for has_baseline, row in rows])
        # Far from its training data a network is as sure as ever, and no better than a guess.
        trust = np.maximum(novelty / self.usual_novelty, 1)[:, None] ** -2
        mixed = trust * found + (1 - trust) / len(WORDS)
        return mixed.astype(np.float32)


def decide(probabilities: Samples) -> tuple[str, float]:
    """The label, and the probability of its kind: `angry` and `displeased` are one kind."""
    of_kind = _SAME_KIND @ probabilities
    best = int(np.lexsort((probabilities, of_kind))[-1])
    least = LEAST_FOR_ANGER if _KINDS[best] == "angry" else LEAST_CONFIDENCE
    confidence = min(1.0, float(of_kind[best]))
    return WORDS[best] if confidence >= least else "uncertain", confidence
