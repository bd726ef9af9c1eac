"""Voice prints, and the odds that two of them come from one person."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kowairo.interfaces import Samples

SENTENCE_S = 2.5
"""The seconds of speech in an ordinary sentence. Its print has a weight of 1."""

_SATURATION_S = 4.0  # An utterance of this length tells half as much as an endless one.
_HEAVIEST = 12.0  # The weight of a print stops here, so that it can follow a voice that changes.


class Calibration(NamedTuple):
    """The cosines that a voice printer gives for two ordinary sentences on one microphone."""

    same: float
    """Their mean if one person said both."""
    different: float
    """Their mean if two people did."""
    deviation: float
    """Their standard deviation about those means."""


@dataclass(frozen=True)
class VoicePrint:
    """The mean direction of one or more utterances' prints."""

    vector: Samples
    """Of length 1, or all zeros if nothing was heard."""
    weight: float
    """How many ordinary sentences it is worth."""

    @classmethod
    def of(cls, row: Samples, seconds: float) -> "VoicePrint":
        """From a voice printer's row for so many seconds of speech."""
        return cls(_unit(row), _share(seconds) / _share(SENTENCE_S))

    def __repr__(self) -> str:
        """The vector is biometric data, and must not reach a log."""
        return f"VoicePrint(weight={self.weight:.2f})"


def merged(prints: Iterable[VoicePrint]) -> VoicePrint:
    """One print for all the speech behind `prints`."""
    vectors, weights = zip(*((one.vector, one.weight) for one in prints), strict=True)
    total = np.array(weights, np.float32) @ np.array(vectors)
    return VoicePrint(_unit(total), min(sum(weights), _HEAVIEST))


def log_odds(first: VoicePrint, second: VoicePrint, calibration: Calibration) -> float:
    """The log likelihood ratio of one speaker against two.

    The cosine is taken to be normal under either hypothesis. A print is the speaker's direction
    plus noise that shrinks with its weight, so both means fall towards zero for a short word,
    and the ratio then says little either way.
    """
    same, different, deviation = calibration

    def purity(weight: float) -> float:
        return same * weight / (same * weight + 1 - same)

    expected = (purity(first.weight) * purity(second.weight)) ** 0.5
    stranger = expected * different / same
    cosine = float(first.vector @ second.vector)
    return (expected - stranger) * (cosine - (expected + stranger) / 2) / deviation**2


def _share(seconds: float) -> float:
    return seconds / (seconds + _SATURATION_S)


def _unit(vector: Samples) -> Samples:
    return (vector / max(float(np.linalg.norm(vector)), 1e-12)).astype(np.float32)
