"""Weighing the signs that a phrase was said although the transcript has something else.

The weights are logistic regressions on the `dev` split of benchmarks/commands.py, and each bias
sets how many of that split's other sentences are accepted. benchmarks/commands_odds.py fits the
rules that have phone probabilities.
"""

import math
from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Signs:
    """For one phrase and one utterance; or, as weights, what each of these counts for."""

    distance: float = 0
    """The share of sounds in which the transcript and the phrase differ."""
    other_ending: float = 0
    """1 if they end differently: Japanese marks tense, mood and negation there."""
    confidence: float = 0
    """The recogniser's, in its own transcript."""
    log_length: float = 0
    score_lead: float = 0
    """The recogniser's log probability of the phrase, less that of its transcript."""
    phones: float = 0
    """By the recogniser's phone probabilities: that of the phrase, less that of free phones."""
    phones_lead: float = 0
    """The same, less that of the transcript."""
    phones_worst: float = 0
    """The same, less that of the phrase with its worst stretch changed."""
    phones_ending: float = 0
    """The same, less that of the phrase with another ending."""
    profile: float = 0
    """The log likelihood of the phrase under the speaker's HMMs, less that of free kana."""
    profile_lead: float = 0
    """The same, less that of the transcript."""


MOST_SCORE_LEAD = 3.0
VISITOR_MARGIN = 0.5
"""Odds from the phones at which the profile is overruled, since another person may speak."""

_RANGES = {
    "score_lead": (-30, MOST_SCORE_LEAD),
    "phones_lead": (-15, 15),
    "phones_worst": (-15, 0),
    "phones_ending": (-6, 2),
    "profile_lead": (-120, 120),
}
# By whether there are phone probabilities and a profile: the bias, and the weights.
_RULES = {
    (False, False): (3.0, Signs(-5.1, -1.6, -3.0, 0, 0.16)),
    (True, False): (-0.9, Signs(-0.81, -0.47, -1.05, 1.46, 0.122, 0.099, 0.038, 0.269, 0.211)),
    (False, True): (-1.4, Signs(-3.2, -0.6, -1.0, 1.1, 0.2, profile=0.0137, profile_lead=0.0158)),
    (True, True): (
        0.12,
        Signs(-2.07, -0.215, -0.874, 1.14, 0.127, 0.074, -0.038, 0.222, 0.203, 0.0068, 0.0156),
    ),
}


def bounded(signs: Signs) -> dict[str, float]:
    """By name, within the ranges in which they tell anything."""
    ranges = {field.name: _RANGES.get(field.name, (-1e6, math.inf)) for field in fields(Signs)}
    return {name: min(high, max(low, getattr(signs, name))) for name, (low, high) in ranges.items()}


def odds(signs: Signs, phones: bool, profile: bool) -> float:
    """Above zero, the phrase is accepted."""
    values = bounded(signs)
    plain, own = (
        bias + sum(value * getattr(weights, name) for name, value in values.items())
        for bias, weights in (_RULES[phones, False], _RULES[phones, profile])
    )
    return max(plain - VISITOR_MARGIN * phones, own)
