"""An emotion model: its features, and its estimators with and without a reference."""

from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from kowairo.emotion.estimator import Estimator
from kowairo.emotion.features import Features
from kowairo.interfaces import Samples

NEUTRAL_SHARE = 0.5
"""How much of an enrolled speaker's calm estimate is subtracted (docs/model-card.md)."""

_Share = Annotated[float, Meta(ge=0, le=1)]


def recentred(estimates: Samples, neutral: Samples, share: float = NEUTRAL_SHARE) -> Samples:
    """`estimates` for a speaker whose calm voice is estimated at `neutral`."""
    return np.clip(estimates - np.float32(share) * neutral, -1, 1)


class Fitting(msgspec.Struct, frozen=True, kw_only=True):
    """How the estimators were fitted. Only training reads this."""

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


class Description(msgspec.Struct, frozen=True, kw_only=True):
    """What a model file says about itself."""

    features: Features = Features()
    fitting: Fitting = Fitting()
    data: dict[str, int] = {}
    """The corpora that it was trained on, and the number of utterances from each."""


@dataclass(frozen=True)
class Model:
    description: Description
    normalized: Estimator
    plain: Estimator
    """Trained without normalisation, for when there is no reference."""
    speech: Samples | None = None
    """Weights on the embedding, then a bias. Their sum is negative for what is not speech."""

    def estimator(self, normalized: bool) -> Estimator:
        return self.normalized if normalized else self.plain
