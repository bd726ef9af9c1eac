"""The probability that a command was said, from the cues for and against it.

Each rule is a logistic regression for one kind of evidence. `python -m kowairo.training.commands`
fits the rules and writes acceptance.json.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

import msgspec

FILE = Path(__file__).with_name("acceptance.json")

_TELLING_CUES = {"phones": "phones", "decoder": "doubt", "score": "lead"}
"""What a recogniser may give, the best first, and a cue that shows that it did."""
_CLEARLY = 4
"""If two commands pass, the second must have this many times the risk, or neither is taken."""


class Rule(msgspec.Struct, frozen=True):
    bias: float
    weights: dict[str, float]
    """By the name of the cue."""
    thresholds: dict[str, float]
    """The least probability at which a command is accepted: for "ja", and for "other" languages."""

    def threshold(self, cues: Mapping[str, float]) -> float:
        return self.thresholds["ja" if cues["japanese"] else "other"]

    def probability(self, cues: Mapping[str, float]) -> float:
        odds = self.bias + sum(weight * cues[name] for name, weight in self.weights.items())
        return 1 / (1 + math.exp(min(-odds, 50)))


class Rules(msgspec.Struct, frozen=True):
    version: int
    rules: dict[str, Rule]
    """By evidence: "exact", "profile", or what the recogniser gives, with or without "+profile"."""


@cache
def rule(evidence: str) -> Rule:
    """The shipped rule for one kind of evidence."""
    return msgspec.json.decode(FILE.read_bytes(), type=Rules).rules[evidence]


def accepted(
    candidates: Sequence[Mapping[str, float]], rules: Callable[[str], Rule] = rule
) -> tuple[int, float] | None:
    """Given each candidate's cues, the index and the probability of the one that was said."""
    passed = []
    for index, cues in enumerate(candidates):
        kinds = [kind for kind, cue in _TELLING_CUES.items() if cue in cues][:1]
        own = rules("+".join(kinds + ["profile"] * ("profile" in cues)))
        if (probability := own.probability(cues)) >= own.threshold(cues):
            passed.append((probability, index))
        elif kinds and "profile" in cues:
            # The speaker may be a visitor, so a profile does not overrule a sure recogniser.
            plain = rules(kinds[0])
            if (probability := plain.probability(cues)) >= (1 + plain.threshold(cues)) / 2:
                passed.append((probability, index))
    passed.sort(reverse=True)
    if not passed or (len(passed) > 1 and 1 - passed[1][0] < _CLEARLY * (1 - passed[0][0])):
        return None
    return passed[0][1], passed[0][0]
