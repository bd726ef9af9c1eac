import numpy as np
import pytest

from kowairo.commands.keyword_acceptance import log_odds
from kowairo.commands.keyword_candidates import KeywordCandidate
from kowairo.commands.keyword_history import Spotted
from kowairo.language.completeness import Ending
from kowairo.language.turns import Turn
from kowairo.training.turns.examples import HeardSilence
from kowairo.training.turns.head import fit
from kowairo.training.turns.keyword_trials import KeywordTrial
from kowairo.training.turns.keywords import FALSE_AN_HOUR, fit_weights


def test_the_head_learns_what_differs_by_language_and_the_scales_let_few_ends_wait():
    random, heard = np.random.default_rng(0), []
    for number in range(900):
        language, final = ("ja", "en", "ja")[number % 3], bool(number % 2)
        text = ("昨日本を買った", "I saw it", "コーヒー")[number % 3]
        features = (
            random.normal(size=3) + np.array([1, 1 if language == "ja" else -1, 0]) * 2 * final
        )
        features = np.float32(features * 100 + 50)
        heard.append(
            HeardSilence(str(number % 23), final, True, text, language, features, language)
        )
    head, scales = fit(heard)
    assert np.sign(head["weight"][:, :2]).tolist() == [[1, -1], [1, 1]]
    japanese = heard[::3]
    odds = [one.features @ head["weight"][1] + head["bias"][1] for one in japanese]
    waits = (
        np.array([scales["ja"].verdict(x, Ending.PREDICATE, False) for x in odds])
        == Turn.UNFINISHED
    )
    final = np.array([one.final for one in japanese])
    assert 0.05 < waits[final].mean() < 0.25 and waits[~final].mean() > 0.8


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
