"""Weighing the signs that a phrase was said although the transcript has something else.

A rule is one or more checks, each the log odds against one kind of mistake. Those risks add up,
so that clear words cannot make up for a doubtful ending. The weights were fitted on the `dev`
split of the command benchmark, and the biases set how many of that split's other sentences are
accepted. benchmarks/commands/acceptance.py fits the rules that have phone probabilities.
"""

import math
from dataclasses import dataclass, fields

import numpy as np


@dataclass(frozen=True)
class Cues:
    """For one phrase and one utterance; or, as weights, what each of these counts for."""

    distance: float = 0
    """The share of sounds in which the transcript and the phrase differ."""
    other_ending: float = 0
    """1 if they end differently: Japanese marks tense, mood and negation there."""
    confidence: float = 0
    """The recogniser's, in its own transcript."""
    log_length: float = 0
    log_excess: float = 0
    """Of its length over LONGEST_COMMAND. A whole sentence has more room for slips."""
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
    joint_worst: float = 0
    """As `phones_worst`, by the phones and the speaker's HMMs together."""
    joint_ending: float = 0


LONGEST_COMMAND = 26
"""In sounds."""
MOST_SCORE_LEAD = 3.0
VISITOR_MARGIN = 0.5
"""Odds from the phones at which the profile is overruled, since another person may speak."""

_RANGES = {
    "log_excess": (0, math.inf),
    "score_lead": (-30, MOST_SCORE_LEAD),
    "phones_lead": (-15, 15),
    "phones_worst": (-15, 0),
    "phones_ending": (-6, 2),
    "profile": (-1e6, 250),  # more means that the search for free kana lost its way
    "profile_lead": (-120, 120),
    "joint_worst": (-15, 3),
    "joint_ending": (-8, 4),
}
# By whether there are phone probabilities and a profile: each check's bias and weights.
_RULES = {
    (False, False): [(3.0, Cues(-5.1, -1.6, -3.0, 0, 0, 0.16))],
    (False, True): [
        (-1.4, Cues(-3.2, -0.6, -1.0, 1.1, 0, 0.2, profile=0.0137, profile_lead=0.0158))
    ],
    (True, False): [(0.0, Cues(-0.76, -0.525, -0.95, 1.08, 1.41, 0.126, 0.1, 0.038, 0.275, 0.203))],
    (True, True): [
        # other words
        (
            4.64,
            Cues(
                distance=-4.48,
                log_length=0.259,
                log_excess=1.46,
                score_lead=0.0904,
                phones=0.0362,
                profile=0.0101,
                profile_lead=0.00414,
                joint_worst=0.354,
            ),
        ),
        # another ending
        (
            6.56,
            Cues(
                other_ending=-3.57,
                confidence=-4.01,
                log_excess=1.44,
                score_lead=0.0651,
                phones_ending=0.168,
                profile=0.00106,
                profile_lead=0.011,
                joint_ending=0.475,
            ),
        ),
        # the transcript
        (
            -2.82,
            Cues(
                confidence=-1.64,
                log_length=2.76,
                score_lead=0.164,
                phones_lead=0.217,
                profile_lead=0.0324,
            ),
        ),
    ],
}


def bounded(cues: Cues) -> dict[str, float]:
    """By name, within the ranges in which they tell anything."""
    ranges = {field.name: _RANGES.get(field.name, (-1e6, math.inf)) for field in fields(Cues)}
    return {name: min(high, max(low, getattr(cues, name))) for name, (low, high) in ranges.items()}


def log_odds(cues: Cues, phones: bool, profile: bool) -> float:
    """Above zero, the phrase is accepted."""
    values = bounded(cues)

    def risk(bias: float, weights: Cues) -> float:
        return -bias - sum(value * getattr(weights, name) for name, value in values.items())

    plain, own = (
        -float(np.logaddexp.reduce([risk(*check) for check in rule]))
        for rule in (_RULES[phones, False], _RULES[phones, profile])
    )
    return max(plain - VISITOR_MARGIN * phones, own)
