"""Weighing the signs that a phrase was said although the transcript has something else.

The weights are logistic regressions on the `dev` split of benchmarks/commands.py. Each bias is
then lowered until about one in a hundred of that split's other sentences is accepted.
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
    """How the phrase fits the recogniser's phone probabilities: at most zero."""
    phones_lead: float = 0
    """How much worse than the transcript it fits them: at most zero."""
    profile: float = 0
    """The log likelihood of the phrase under the speaker's HMMs, less that of free kana."""
    profile_lead: float = 0
    """The same, less that of the transcript."""


MOST_SCORE_LEAD = 3.0

_RANGES = {"score_lead": (-30, MOST_SCORE_LEAD), "phones_lead": (-25, 0)}
_RANGES |= {"profile_lead": (-120, 120)}
# By whether there are phone probabilities and a profile: the bias, and the weights.
_RULES = {
    (False, False): (3.0, Signs(-5.1, -1.6, -3.0, 0, 0.16)),
    (True, False): (-1.0, Signs(-1.5, -1.2, -3.1, 2.17, 0.107, 0.081, 0.059)),
    (False, True): (-1.4, Signs(-3.2, -0.6, -1.0, 1.1, 0.2, 0, 0, 0.0137, 0.0158)),
    (True, True): (-1.3, Signs(-2.1, -0.6, -1.0, 1.43, 0.127, 0.053, 0, 0.0107, 0.0139)),
}


def odds(signs: Signs, phones: bool, profile: bool) -> float:
    """Above zero, the phrase is accepted. A profile can only add to what is accepted."""
    values = {}
    for field in fields(Signs):
        low, high = _RANGES.get(field.name, (-1e6, math.inf))
        values[field.name] = min(high, max(low, getattr(signs, field.name)))
    return max(
        bias + sum(value * getattr(weights, name) for name, value in values.items())
        for bias, weights in (_RULES[phones, False], _RULES[phones, profile])
    )
