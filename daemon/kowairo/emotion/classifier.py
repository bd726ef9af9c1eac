"""The label as probabilities, and the person's own calm voice as the reference."""

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from kowairo.emotion.labels import BASIC, COUNTS_AS, LEAST_CONFIDENCE, VARIANTS, WORDS, strays
from kowairo.emotion.results import Baseline
from kowairo.interfaces import Samples

LEAST_FOR_ANGER = 0.5
"""A wrong `angry` costs a robot more than `uncertain`, so anger must be likelier than not."""
EMOTIONS = tuple(word for word in BASIC if word != "neutral")
"""The labels that have a direction away from calm speech."""

_USUAL_ERROR = 0.1  # by which an estimate of valence and arousal misses its label's directions
_EVIDENCE_POWER = 0.75  # at a half, emphatic wake words were called angry
_FULL_SHARE = 0.9
_PRIOR_UTTERANCES = 0.33  # a baseline is pulled towards the average voice as if by so many
_KINDS = np.array([COUNTS_AS.get(word, word) for word in WORDS])
_SAME_KIND = _KINDS[:, None] == _KINDS

_Positive = Annotated[float, Meta(gt=0, le=1000)]


class Doubt(msgspec.Struct, frozen=True):
    """What a discriminant is told to overlook, and how readily it names an emotion."""

    slowing: Annotated[float, Meta(ge=0, le=100)] = 0.0
    """How much it counts that slowing a calm recording must not change its label."""
    false_alarms: dict[str, Annotated[float, Meta(gt=0, lt=1)]] = {}
    """For any of EMOTIONS, the share of unheard calm speech for which it may be likeliest.

    An emotion without a share is taken to be as common as `neutral`.
    """
    anger_rarity: _Positive = 1.0
    """Anger is taken to be this many times rarer still, since a brisk order sounds like it."""


class Labelling(msgspec.Struct, frozen=True):
    """How the label is learned."""

    emphasis: Annotated[tuple[_Positive, ...], Meta(min_length=1)] = (1.0,)
    """The embedding is cut into this many equal parts, and each is scaled by its number."""
    stranger: Doubt = Doubt()
    personal: Doubt = Doubt()
    """This holds in place of `stranger` when there is a baseline."""


def baseline_share(utterances: Any) -> Any:
    """How much of a baseline is subtracted. One of few utterances is partly about their words."""
    return _FULL_SHARE * utterances / (utterances + _PRIOR_UTTERANCES)


def calibration_terms(distances: Samples, evidence: Samples) -> Samples:
    """What the log probabilities of BASIC are linear in, given the distances along EMOTIONS."""
    discounted = distances * evidence[:, None] ** _EVIDENCE_POWER
    return np.pad(discounted, ((0, 0), (0, 1)), constant_values=1)


@dataclass(frozen=True)
class Discriminant:
    """Linear scores of the mean embedding, and the map from them to probabilities."""

    directions: Samples
    """Shape (width, scores). The first scores are the distances from calm speech along each of
    EMOTIONS, in deviations. The others are the log odds of each of VARIANTS against its label."""
    offsets: Samples
    calibration: Samples
    """The weights of `calibration_terms`, with a column for each of BASIC."""

    def probabilities(self, embeddings: Samples, evidence: Samples) -> Samples:
        """A column for each of WORDS. `evidence` is under 1 for a short or poor recording."""
        scores = embeddings @ self.directions + self.offsets
        distances, log_odds = np.hsplit(scores, [len(EMOTIONS)])
        logits = calibration_terms(distances, evidence) @ self.calibration
        weights = np.exp(logits - logits.max(1, keepdims=True), dtype=float)
        found = dict(zip(BASIC, weights.T / weights.sum(1), strict=True))
        shares = (1 + np.tanh(log_odds.T / 2)) / 2  # the logistic function, which cannot overflow
        for (variant, word), share in zip(VARIANTS.items(), shares, strict=True):
            found[variant], found[word] = found[word] * share, found[word] * (1 - share)
        return np.column_stack([found[word] for word in WORDS])


@dataclass(frozen=True)
class Classifier:
    """The discriminants for a stranger and for a person whose calm voice is known."""

    stranger: Discriminant
    personal: Discriminant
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
        embeddings: Samples,
        points: Samples,
        personal: NDArray[np.bool_],
        novelty: Samples,
        evidence: Samples,
    ) -> Samples:
        """A column for each of WORDS. The embeddings of `personal` rows are shifted already.

        `points` are the estimates of valence and arousal. A label is less likely if they
        contradict it, which keeps a frightened voice from being called happy.
        """
        found = np.where(
            personal[:, None],
            self.personal.probabilities(embeddings, evidence),
            self.stranger.probabilities(embeddings, evidence),
        )
        found = found * np.exp(-((strays(points.astype(float)) / _USUAL_ERROR) ** 2) / 2)
        found /= found.sum(1, keepdims=True)
        # Far from its training data a linear score is as sure as ever, and no better than a guess.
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
