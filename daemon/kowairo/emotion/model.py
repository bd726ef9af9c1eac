"""An emotion model: its features, and its estimators with and without a reference."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from kowairo.emotion.classifier import Classifier, Labelling, decide
from kowairo.emotion.confidence import confidence
from kowairo.emotion.estimator import Estimator
from kowairo.emotion.features import PROSODY_SIZE, Features
from kowairo.emotion.labels import label, within
from kowairo.emotion.network import Weights, outputs
from kowairo.emotion.results import Baseline
from kowairo.interfaces import Samples

NEUTRAL_SHARE = 0.5
"""How much of a speaker's neutral point is subtracted, by a model that takes no baseline."""

_AMPLE_MOMENTS = 12  # about two seconds; in a single word, emphasis sounds like emotion
_Share = Annotated[float, Meta(ge=0, le=1)]


def evidence(qualities: Samples, moments: Sequence[int]) -> Samples:
    """From 0 to 1: how much a recording of that quality and number of moments can tell."""
    return qualities * np.minimum(np.array(moments, np.float32) / _AMPLE_MOMENTS, 1)


class Fitting(msgspec.Struct, frozen=True, kw_only=True):
    """How the estimators were fitted. Only `networks` and `labelling` matter after training."""

    c: Annotated[float, Meta(gt=0, le=1e4)] = 1.0
    """The SVRs' cost. Like `epsilon`, it is in deviations of the target."""
    epsilon: Annotated[float, Meta(ge=0, le=10)] = 0.3
    gamma: Annotated[float, Meta(gt=0, le=1e3)] = 0.5
    """The kernel's gamma times the features' total variance (1 is scikit-learn's "scale")."""
    dimensions: Annotated[int, Meta(ge=1)] | None = None
    """Of the learned basis; None keeps the standardised features as they are."""
    prosody_weight: Annotated[float, Meta(ge=0, le=100)] = 1.0
    """With a basis: the scale of a prosodic value beside a value of the embedding."""
    focus: Annotated[float, Meta(ge=0, le=1)] = 0.5
    """With a basis: a direction's scale is the targets' change along it, to this power."""
    networks: Annotated[int, Meta(ge=0, le=32)] = 0
    """How many follow the embedding through time. Each leaves out some of the speakers."""
    network_share: _Share | tuple[_Share, ...] = 0.5
    """What they count for beside the SVRs, given ample data: on all axes, or on each."""
    calibration: tuple[tuple[float, float], ...] | None = None
    """For each axis, a gain and an offset that correct a bias of the training data."""
    labelling: Labelling | None = None
    """If set, the label is learned as probabilities, and a speaker's baseline is used."""


class Description(msgspec.Struct, frozen=True, kw_only=True):
    """What a model file says about itself."""

    features: Features = Features()
    fitting: Fitting = Fitting()
    data: dict[str, int] = {}
    """The corpora that it was trained on, and the number of utterances from each."""


@dataclass(frozen=True)
class Estimates:
    """What a model makes of some utterances. Each array has a row for each."""

    points: Samples
    """Shape (utterances, axes), from -1 to 1."""
    labels: NDArray[np.str_]
    confidences: Samples
    probabilities: Samples
    """A column for each of `labels.WORDS`, or none if the model has no classifier."""
    personal: NDArray[np.bool_]


@dataclass(frozen=True)
class Model:
    description: Description
    normalized: Estimator
    plain: Estimator
    """Trained without normalisation, for when there is no reference."""
    networks: tuple[Weights, ...] = ()
    """They follow the embedding through time, and estimate the axes."""
    classifier: Classifier | None = None
    speech: Samples | None = None
    """Weights on the embedding, then a bias. Their sum is negative for what is not speech."""
    fingerprints: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    """Hashes of the clips that it was trained on."""

    def estimate(
        self,
        normalized: bool,
        features: Samples,
        moments: Sequence[Samples],
        qualities: Samples,
        baselines: Sequence[Baseline | None],
    ) -> Estimates:
        """A row of `features` is an utterance's prosodic values, then its mean embedding."""
        estimator = self.normalized if normalized else self.plain
        if self.classifier:
            return self._classified(
                self.classifier, estimator, features, moments, qualities, baselines
            )
        followed = outputs(self.networks, moments) if self.networks else None
        points = estimator.estimate(features, followed)
        confidences = confidence(estimator.expected_errors(features, points), qualities)
        neutrals = [baseline.neutral if baseline else None for baseline in baselines]
        for point, neutral in zip(points, neutrals, strict=True):
            point[:] = np.clip(point - NEUTRAL_SHARE * np.array(neutral or 0, np.float32), -1, 1)
        rounded = np.column_stack([points[:, [0, -1]], confidences]).astype(float).round(4)
        labels = np.array([label(*row) for row in rounded])
        personal = np.array([neutral is not None for neutral in neutrals])
        return Estimates(points, labels, confidences, points[:, :0], personal)

    def _classified(
        self,
        classifier: Classifier,
        estimator: Estimator,
        features: Samples,
        moments: Sequence[Samples],
        qualities: Samples,
        baselines: Sequence[Baseline | None],
    ) -> Estimates:
        shifts = np.array([classifier.shift(baseline) for baseline in baselines])
        features = features + np.pad(shifts, ((0, 0), (PROSODY_SIZE, 0)))
        personal = np.asarray(shifts.any(1))
        followed = outputs(self.networks, map(np.add, moments, shifts)) if self.networks else None
        points = estimator.estimate(features, followed)
        probabilities = classifier.probabilities(
            features[:, PROSODY_SIZE:],
            points,
            personal,
            self.plain.space.novelty(features),
            evidence(qualities, list(map(len, moments))),
        )
        labels, confidences = zip(*map(decide, probabilities), strict=True)
        return Estimates(
            np.array(list(map(within, labels, *points.T.tolist())), np.float32),
            np.array(labels),
            np.array(confidences, np.float32),
            probabilities,
            personal,
        )
