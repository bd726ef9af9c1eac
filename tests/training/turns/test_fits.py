import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from kowairo.commands.keyword_acceptance import log_odds
from kowairo.commands.keyword_candidates import KeywordCandidate
from kowairo.commands.keyword_history import Spotted
from kowairo.training.turns.keyword_trials import KeywordTrial
from kowairo.training.turns.keywords import FALSE_AN_HOUR, fit_weights
from kowairo.training.turns.regression import linear_head


def test_a_head_finds_the_odds_behind_features_of_any_scale():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(5000, 3))
    labels = inputs @ [2, -1, 0] + random.logistic(size=5000) > 0
    head = linear_head(LogisticRegression(), inputs * 100 + 50, labels)
    assert [*head["weight"] * 100, *head["bias"]] == pytest.approx([2, -1, 0, -0.5], abs=0.15)


def test_the_threshold_lets_as_many_false_keywords_through_as_are_allowed():
    random = np.random.default_rng(0)

    def trial(said, unclear):
        signs = {"in_context": random.normal(-3 if said else -6, 1.5), "expected": -1.0}
        found = [KeywordCandidate(Spotted("stop", 0, 0, 1), "en", signs)]
        return KeywordTrial("en", 0.03, found, ["stop"] * said, ["stop"] * unclear, False)

    false = [trial(False, False) for _ in range(2000)]
    others = [trial(said, True) for said in (True, False) for _ in range(1000)]
    weights = fit_weights(false + others, "en")
    passed = sum(log_odds(one.found[0], weights) >= 0 for one in false)
    assert passed == pytest.approx(FALSE_AN_HOUR["en"] * 0.03 * 4000, rel=0.25)
