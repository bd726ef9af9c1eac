from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from kowairo.commands.keyword_acceptance import Traits
from kowairo.commands.keyword_candidates import KeywordCandidate
from kowairo.commands.keyword_history import Spotted
from kowairo.training.corpora.manifest import Clip
from kowairo.training.turns.head import logistic
from kowairo.training.turns.keywords import KeywordTrial, fit_rates


def test_the_regression_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(300, 3)).astype(np.float32)
    labels = inputs @ [2, -1, 0] + random.logistic(size=300) > 0.5
    weight, bias = logistic(inputs, labels, penalty=0.5)
    expected = LogisticRegression(C=2).fit(inputs, labels)
    assert [*weight, bias] == pytest.approx([*expected.coef_[0], *expected.intercept_], abs=0.02)


def test_only_words_that_were_not_said_count_as_false():
    traits = {"can": Traits(4, 5.0), "jarvis": Traits(4, 18.0)}

    def trial(word, probability, said):
        found = [
            KeywordCandidate(Spotted(word, probability, 0, 1, "en"), alone) for alone in (0, 1)
        ]
        return KeywordTrial(Clip(Path()), 10.0, found, said)

    heard = [trial("can", p, set()) for p in np.geomspace(0.004, 0.8, 30)]
    heard += [trial("jarvis", 0.02, set())] + [trial("jarvis", 0.9, {"jarvis"})] * 60
    weights = fit_rates(traits, heard)
    assert weights["log_odds"] < 0 and weights["log_rarity"] < 0
