"""Voice prints, and the odds that two of them come from one person."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kowairo.interfaces import Samples

SENTENCE_S = 2.5
"""The seconds of speech in an ordinary sentence. Its print has a weight of 1."""

_SATURATION_S = 4.0  # An utterance of this length tells half as much as an endless one.
_HEAVIEST = 12.0  # The weight of a print stops here, so that it can follow a voice that changes.


class Calibration(NamedTuple):
    """The cosines that a voice printer gives for two ordinary sentences on one microphone."""

    same: float
    """Their mean in quiet, if one person said both."""
    different: float
    """Their mean in quiet, if two people did."""
    deviation: float
    """Their standard deviation about those means."""
    masking: float = 0.0
    """The share of a print's weight that the most noise takes away."""
    shared: float = 0.2
    """How much of the way to 1 a cosine rises, whoever speaks, if both have the most noise."""


@dataclass(frozen=True)
class VoicePrint:
    """The mean direction of one or more utterances' prints."""

    vector: Samples
    """Of length 1, or all zeros if nothing was heard."""
    weight: float
    """How many ordinary sentences it is worth."""
    noise: float = 0.0
    """How much noise and echo lay over that speech, from 0 to 1."""

    @classmethod
    def of(cls, row: Samples, seconds: float, noise: float = 0.0) -> "VoicePrint":
        """From a voice printer's row for so many seconds of speech."""
        return cls(unit(row), _share(seconds) / _share(SENTENCE_S), noise)

    def __repr__(self) -> str:
        """The vector is biometric data, and must not reach a log."""
        return f"VoicePrint(weight={self.weight:.2f})"


def merged(prints: Iterable[VoicePrint]) -> VoicePrint:
    """One print for all the speech behind `prints`."""
    vectors, weights, noises = zip(*((p.vector, p.weight, p.noise) for p in prints), strict=True)
    shares = np.array(weights, np.float32) / sum(weights)
    weight = min(sum(weights), _HEAVIEST)
    return VoicePrint(unit(shares @ np.array(vectors)), weight, float(shares @ noises))


def log_odds(first: VoicePrint, second: VoicePrint, calibration: Calibration) -> float:
    """The log likelihood ratio of one speaker against two."""
    cosine = float(first.vector @ second.vector)
    qualities = (first.weight, first.noise), (second.weight, second.noise)
    return float(cosine_odds(cosine, *qualities, calibration))


def cosine_odds(cosine: Any, first: Any, second: Any, calibration: Calibration) -> Any:
    """`log_odds` from a cosine, which is taken to be normal under either hypothesis."""
    own, stranger = expected_cosines(first, second, calibration)
    return (own - stranger) * (cosine - (own + stranger) / 2) / calibration.deviation**2


def expected_cosines(first: Any, second: Any, calibration: Calibration) -> tuple[Any, Any]:
    """The mean cosine for one speaker and for two, from each print's weight and noise.

    A print is the speaker's direction plus an error that shrinks with its weight, so both means
    fall towards zero for a short word, and the odds then say little either way. Two noisy prints
    may have heard the same noise, which raises both means. The values may be arrays.
    """
    same, different, _, masking, shared = calibration

    def purity(weight: Any, noise: Any) -> Any:
        clear = same * weight * (1 - masking * noise)
        return clear / (clear + 1 - same)

    common = shared * first[1] * second[1]
    own = (1 - common) * (purity(*first) * purity(*second)) ** 0.5
    return common + own, common + own * different / same


def unit(rows: Samples) -> Samples:
    """A vector, or each row of a matrix, at a length of 1. Zeros stay zeros."""
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    return (rows / np.maximum(lengths, 1e-12)).astype(np.float32)


def _share(seconds: float) -> float:
    return seconds / (seconds + _SATURATION_S)
