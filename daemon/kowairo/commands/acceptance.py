"""The probability that a command was said, from the cues for and against it.

Each rule is a logistic regression for one kind of evidence. A command makes one claim, or one for
each word that it changes, and all of them must hold. `python -m kowairo.training.commands` fits
the rules and writes acceptance.json.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import msgspec

FILE = Path(__file__).with_name("acceptance.json")

Claims = Sequence[Mapping[str, float]]
"""The cues of each claim that a command makes."""

_TELLING_CUES = {"phones": "phones_lead", "decoder": "hinted_lead", "score": "lead"}
"""What a recogniser may give, the best first, and a cue that shows that it did."""
_CLEARLY = 4
"""If two commands pass, the second must have this many times the risk, or neither is taken."""


class Rule(msgspec.Struct, frozen=True):
    bias: float
    weights: dict[str, float]
    """By the name of the cue."""
    threshold: float = 0.0
    """The least probability at which a command is accepted."""

    def probability(self, *claims: Mapping[str, float]) -> float:
        """That all the claims with these cues hold."""
        sums = (
            sum(weight * cues[name] for name, weight in self.weights.items()) for cues in claims
        )
        return math.prod(1 / (1 + math.exp(min(-self.bias - odds, 50))) for odds in sums)


class Rules(msgspec.Struct, frozen=True):
    version: int
    rules: dict[str, Rule]
    """By evidence: "exact", "profile", or what the recogniser gives, with or without "+profile".

    All but "exact" are named for their languages too, as `rule_name` does.
    """


def rule_name(evidence: str, japanese: bool) -> str:
    """Whisper's scores mean less in Japanese, so it has rules of its own."""
    return f"{evidence} {'ja' if japanese else 'other'}"


@cache
def shipped_rules() -> dict[str, Rule]:
    return msgspec.json.decode(FILE.read_bytes(), type=Rules).rules


def rule(evidence: str) -> Rule:
    """The shipped rule for one kind of evidence."""
    return shipped_rules()[evidence]


def accepted(
    candidates: Sequence[Claims], rules: Callable[[str], Rule] = rule
) -> tuple[int, float] | None:
    """Given each candidate's claims, the index and the probability of the one that was said."""
    passed = [
        (max(found), index)
        for index, claims in enumerate(candidates)
        if (found := list(_passing(claims, rules)))
    ]
    passed.sort(reverse=True)
    if not passed or (len(passed) > 1 and 1 - passed[1][0] < _CLEARLY * (1 - passed[0][0])):
        return None
    return passed[0][1], passed[0][0]


def _passing(claims: Claims, rules: Callable[[str], Rule]) -> Iterator[float]:
    """The probability by each rule that accepts the candidate."""
    cues = claims[0]
    kinds = [kind for kind, cue in _TELLING_CUES.items() if cue in cues][:1]
    profile = ["profile"] * ("profile" in cues)
    tried = [("+".join(kinds + profile), 0.0)]
    if kinds and profile:
        # The speaker may be a visitor, so a profile does not overrule a sure recogniser.
        tried.append((kinds[0], 0.5))
    for kind, stricter in tried:
        own = rules(rule_name(kind, bool(cues["japanese"])))
        probability = own.probability(*claims)
        if probability >= own.threshold + stricter * (1 - own.threshold):
            yield probability
