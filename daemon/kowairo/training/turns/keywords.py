"""Fitting how the signs of a keyword add up, and the threshold that keeps false ones rare."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from kowairo.commands.keyword_acceptance import log_odds, terms
from kowairo.commands.keyword_candidates import KeywordCandidate
from kowairo.training.turns.keyword_trials import KeywordTrial

FALSE_AN_HOUR = {"ja": 0.3, "en": 0.5, "alone": 0.4}
"""For each kind of candidate: how often an hour of calm speech may give a common word falsely."""


def fit_weights(trials: Sequence[KeywordTrial], kind: str) -> dict[str, float]:
    """A logistic regression for one kind.

    Minutes of speech have too few false keywords above the threshold to count them. They are
    estimated from the regression's own probabilities for all the candidates there.
    """
    groups, labels = zip(*_groups(trials, kind), strict=True)
    best = [
        max(group, key=lambda c: c.signs["in_context"] + c.signs["expected"]) for group in groups
    ]
    model = LogisticRegression(max_iter=1000).fit([[*terms(c).values()] for c in best], labels)
    weights = dict(zip(terms(best[0]), model.coef_[0], strict=True))
    weights["constant"] = model.intercept_[0]
    odds = np.sort([max(log_odds(one, weights) for one in group) for group in groups])[::-1]
    word_hours = sum(trial.word_hours for trial in trials if kind in ("alone", trial.language))
    allowed = int(np.searchsorted(np.cumsum(expit(-odds)), FALSE_AN_HOUR[kind] * word_hours))
    weights["constant"] -= odds[min(allowed, len(odds) - 1)]
    return {name: round(float(weight), 3) for name, weight in weights.items()}


def _groups(
    trials: Sequence[KeywordTrial], kind: str
) -> Iterator[tuple[list[KeywordCandidate], bool]]:
    """The candidates for each keyword in each clip, and whether it was said."""
    for trial in trials:
        own = [candidate for candidate in trial.found if candidate.kind == kind]
        for word in dict.fromkeys(candidate.word.text for candidate in own):
            said = word in trial.said and (trial.one_word or kind != "alone")
            if said or word not in trial.unclear:
                yield [candidate for candidate in own if candidate.word.text == word], said
