"""Which candidates are reported: those that speech without the keyword would rarely give.

A recogniser gives "can" a fair probability many times an hour, and "jarvis" hardly ever. So each
keyword has its own threshold, from a log-linear model of how often it is heard falsely.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import msgspec

from kowairo.commands.keyword_candidates import KeywordCandidate
from kowairo.commands.keyword_history import Spotted

RATES_FILE = Path(__file__).with_name("keyword_rates.json")
"""`python -m kowairo.training.turns keywords` rebuilds it."""
FALSE_AN_HOUR = 0.25
"""How often a keyword may be expected falsely among other words, in an hour of speech."""
FALSE_ALONE_AN_HOUR = 0.4
"""The same for a word said alone. More is allowed, since that is how people cry out."""

LEAST = 0.003
"""A word less likely than this is never reported, since the model was not fitted below it."""

_CLEAR = 0.7
"""A word this likely is reported however common it is, or it might never be."""
_SUREST = 1e-4  # A probability stays this far from 0 and 1, so that it has odds.


@dataclass(frozen=True)
class Traits:
    """What makes a keyword easy or hard to hear falsely."""

    length: int
    """How many sounds it has."""
    rarity: float
    """As `KeywordEar.rarity` gives it."""


def signs(probability: float, traits: Traits, alone: bool) -> dict[str, float]:
    """The terms of the model, for false keywords with at least this probability."""
    probability = min(max(probability, _SUREST), 1 - _SUREST)
    return {
        "constant": 1.0,
        "log_odds": math.log(probability / (1 - probability)),
        "log_length": math.log(traits.length),
        "log_rarity": math.log(max(traits.rarity, 1)),
        "alone": float(alone),
    }


@cache
def _weights() -> dict[str, dict[str, float]]:
    return msgspec.json.decode(RATES_FILE.read_bytes(), type=dict[str, dict[str, float]])


def _false_an_hour(candidate: KeywordCandidate, traits: Traits) -> float:
    """How often speech gives such a candidate falsely. Other languages count as English."""
    weights = _weights().get(candidate.word.language, _weights()["en"])
    terms = signs(candidate.word.confidence, traits, candidate.alone)
    return math.exp(sum(weights[name] * value for name, value in terms.items()))


def accepted(found: Sequence[KeywordCandidate], traits: Mapping[str, Traits]) -> list[Spotted]:
    """The likeliest keyword for each place, with a confidence that is 0.5 at its threshold."""
    words: list[Spotted] = []
    for candidate in sorted(found, key=lambda candidate: -candidate.word.confidence):
        word = candidate.word
        rate = _false_an_hour(candidate, traits[word.text])
        allowed = FALSE_ALONE_AN_HOUR if candidate.alone else FALSE_AN_HOUR
        likely = word.confidence >= (LEAST if rate <= allowed else _CLEAR)
        if likely and not any(map(word.overlap, words)):
            words.append(replace(word, confidence=max(0.5, allowed / (allowed + rate))))
    return sorted(words, key=lambda word: word.start_s)
