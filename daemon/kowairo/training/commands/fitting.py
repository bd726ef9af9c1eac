"""Fitting the rules of `commands.acceptance` to the outcomes of the trials."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from kowairo.commands.acceptance import Claims, Rule, accepted, rule_name
from kowairo.commands.cues import of_exact
from kowairo.commands.grammar import Goal, Sentence
from kowairo.interfaces import Samples
from kowairo.language.pronunciation import pronouncer
from kowairo.training.commands.hearing import TrialOutcome

_TEXT = (
    "log_length",
    "other_ending",
    "number_in_doubt",
    "direction_in_doubt",
    "log_edits",
    "other_vowels",
)
_HINTED = ("hinted_lead", "hinted_doubt", "hinted_worst")
_DECODER = (*_TEXT, "lead", "margin", "transcript_doubt", *_HINTED)
_SCORE = (*_TEXT, "lead", "margin", "confidence")
_PHONES = (
    *("log_length", "other_vowels", "number_in_doubt", "margin", "confidence"),
    *_HINTED,
    *("phones", "phones_lead", "phones_worst", "phones_ending", "phones_value"),
)
_PROFILE = ("profile", "profile_lead")
CUES = {
    "decoder": _DECODER,
    "decoder+profile": (*_DECODER, *_PROFILE),
    "phones": _PHONES,
    "phones+profile": (*_PHONES, *_PROFILE, "profile_worst", "profile_ending"),
    "score": _SCORE,
    "score+profile": (*_SCORE, *_PROFILE),
    "profile": (*_TEXT, "confidence", *_PROFILE),
}
"""The cues of each rule. All are fitted on Whisper small, leaving out what others cannot give."""
_ENGLISH_CUES = CUES | {
    "decoder": ("lead", "hinted_lead", "letters_added", "letters_lost"),
    "phones": ("lead", "hinted_lead", "phones_lead", "phones_added", "phones_lost"),
}
"""Outside Japanese, a decoder gives these for each word that a command changes."""

MOST_ACCEPTED = {"ja": 0.02, "en": 0.03}
"""The share of the utterances that are in no list which a rule may take for a command.

Those that were transcribed as a command are beyond any rule, and are not counted. Nearly all
the English ones are near misses, and about two thirds of the Japanese ones.
"""
_NEAR_MISSES = 0.5
"""The trials have a near miss for every command. In use they are taken to be this much rarer."""


def fit(outcomes: Sequence[TrialOutcome]) -> dict[str, Rule]:
    """A rule for each kind of evidence, and one for the confidence of an exact match."""
    exact = [([_exact_cues(o)], o.exact == o.answer) for o in outcomes if o.exact]
    rules = {"exact": _regression(exact, list(exact[0][0][0]))}
    for kind, (language, share) in product(CUES, MOST_ACCEPTED.items()):
        if own := [o for o in outcomes if _has(o, kind) and o.trial.language == language]:
            pairs = [(c.claims, c.sentence.goal == o.answer) for o in own for c in o.candidates]
            rule = _regression(pairs, _cue_names(kind, language))
            threshold = _threshold(rule, own, share)
            rules[rule_name(kind, language == "ja")] = Rule(rule.bias, rule.weights, threshold)
    return rules


def tally(
    outcomes: Sequence[TrialOutcome], rules: Mapping[str, Rule], kind: str
) -> dict[str, Counter[str]]:
    """For each group of trials, how the rule for one kind of evidence does."""
    groups: dict[str, Counter[str]] = {}
    for o in outcomes:
        if _has(o, kind):
            own, plain = (_cue_names(one, o.trial.language) for one in (kind, kind.split("+")[0]))
            names = {"japanese", *own, *plain}
            claims = [[{n: cues[n] for n in names} for cues in c.claims] for c in o.candidates]
            choice = accepted(claims, rules.__getitem__)
            found = o.exact or (o.candidates[choice[0]].sentence.goal if choice else None)
            counts = groups.setdefault(o.trial.group, Counter())
            if o.answer:
                counts.update(
                    commands=1, right=found == o.answer, wrong=found not in (None, o.answer)
                )
            else:
                counts.update(others=1, accepted=found is not None)
    return groups


def _exact_cues(outcome: TrialOutcome) -> dict[str, float]:
    said, sounds = Sentence("", outcome.trial.said, Goal()), pronouncer(outcome.trial.language)
    return of_exact(outcome.transcript.confidence, said, sounds)


def _cue_names(kind: str, language: str) -> Sequence[str]:
    return (CUES if language == "ja" else _ENGLISH_CUES)[kind]


def _has(outcome: TrialOutcome, kind: str) -> bool:
    """Whether a trial has this kind of evidence. Every Japanese speaker has a profile."""
    as_run = ("score" if kind == "profile" else kind.partition("+")[0]) in outcome.kinds
    return as_run and (outcome.trial.language == "ja" or "profile" not in kind)


def _regression(pairs: Sequence[tuple[Claims, bool]], names: Sequence[str]) -> Rule:
    """A ridge logistic regression for single claims, from whether all of a command's held."""
    values = np.array([[cues[name] for name in names] for claims, _ in pairs for cues in claims])
    owners = np.repeat(np.arange(len(pairs)), [len(claims) for claims, _ in pairs])
    right = np.array([right for _, right in pairs])
    centre, scale = values.mean(0), values.std(0) + 1e-6

    def loss(fitted: Samples) -> float:
        odds = (values - centre) / scale @ fitted[1:] + fitted[0]
        held = np.bincount(owners, log_expit(odds)) - 1e-9
        scores = np.where(right, held, _NEAR_MISSES * np.log(-np.expm1(held)))
        return float(fitted[1:] @ fitted[1:] / 2 - scores.sum())

    fitted = minimize(loss, np.zeros(len(names) + 1)).x
    weights = fitted[1:] / scale
    bias = float(fitted[0] - weights @ centre)
    return Rule(round(bias, 4), dict(zip(names, weights.round(4).tolist(), strict=True)))


def _threshold(rule: Rule, outcomes: Sequence[TrialOutcome], share: float) -> float:
    others = [o for o in outcomes if o.answer is None]
    risks = [max((rule.probability(*c.claims) for c in o.candidates), default=0) for o in others]
    return round(max(float(np.quantile(risks or [1], 1 - share)), 0.5), 3)
