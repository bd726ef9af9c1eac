"""Which candidates are reported: those that speech without the keyword would rarely give."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec

from kowairo.commands.keyword_candidates import KeywordCandidate
from kowairo.commands.keyword_history import Spotted

WEIGHTS_FILE = Path(__file__).with_name("keyword_weights.json")
"""For each kind of candidate, the weights of its signs and a constant that sets the threshold at 0.

`python -m kowairo.training.turns keywords` rebuilds it.
"""
_LEAST_DOUBT = 0.02
_CRY_ODDS = math.log(20)
"""A cry is taken to be this much likelier than a calm word to be a keyword, such as "stop"."""


@cache
def _weights() -> dict[str, dict[str, float]]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, dict[str, float]])


def terms(candidate: KeywordCandidate) -> dict[str, float]:
    """Its signs, and how near to certain the decoder was each time that it was asked."""
    doubts = {name: 1 - math.exp(candidate.signs[name]) for name in ("in_context", "expected")}
    sure = {f"sure_{name}": -math.log(max(doubt, _LEAST_DOUBT)) for name, doubt in doubts.items()}
    return candidate.signs | sure


def log_odds(candidate: KeywordCandidate, weights: Mapping[str, float]) -> float:
    return weights["constant"] + sum(weights[name] * x for name, x in terms(candidate).items())


def accepted(found: Sequence[KeywordCandidate]) -> list[Spotted]:
    """The likeliest keyword for each place, with a confidence that is 0.5 at the threshold."""
    kinds = _weights()  # Other languages count as English.
    scored = [(log_odds(c, kinds.get(c.kind, kinds["en"])) + _CRY_ODDS * c.cry, c) for c in found]
    passed = [(odds, one) for odds, one in scored if odds >= 0]
    placed = {one.word.text for _, one in passed if one.kind != "alone"}
    alone = {one.word.text: odds for odds, one in passed if one.kind == "alone"}
    # A word that its phones have placed is timed better than alone, and may have been said twice.
    kept = [
        (max(odds, alone.get(one.word.text, 0)), odds, one.word)
        for odds, one in passed
        if one.kind != "alone" or one.word.text not in placed
    ]
    words: list[Spotted] = []
    for odds, _, word in sorted(kept, key=lambda ranked: ranked[:2], reverse=True):
        if not any(map(word.overlap, words)):
            words.append(replace(word, confidence=1 / (1 + math.exp(-odds))))
    return sorted(words, key=lambda word: word.start_s)
