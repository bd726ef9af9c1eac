import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.commands.acceptance import Cues, log_odds
from kowairo.commands.matcher import PhraseMatcher
from kowairo.commands.phone_scores import audible, ctc_scores, likeliest
from kowairo.interfaces import Entry, Transcript
from kowairo.language.pronunciation import Pronouncer
from support.acoustic import spikes

NAMES = ("pau", "a", "i", "k")
JAPANESE = Pronouncer("ja")


@given(st.integers(0, 999), st.integers(1, 6))
def test_summing_all_phrases_at_once_equals_brute_force(seed, frames):
    chances = np.random.default_rng(seed).dirichlet(np.full(4, 3.0), frames)
    texts = [["a"], ["k", "i"], ["a", "a"], ["a", "i", "a"], []]
    sums = [0.0] * len(texts)
    for path in itertools.product(range(4), repeat=frames):
        spelled = [NAMES[n] for n, _ in itertools.groupby(path) if n]
        if spelled in texts:
            sums[texts.index(spelled)] += chances[range(frames), path].prod()
    found = ctc_scores(texts, dict(zip(NAMES, np.log(chances).T, strict=True)))
    assert np.exp(found) == pytest.approx(sums, rel=1e-3, abs=1e-12)


def test_a_long_utterance_does_not_underflow():
    said = ["k", "a"] * 250
    right, wrong = ctc_scores([said, ["k", "i"] * 250], spikes(said))
    assert right == pytest.approx(0, abs=0.1)
    assert -4000 < wrong < -1000
    assert likeliest(spikes(said)) == said


def test_only_a_long_vowel_at_the_end_does_not_count():
    def sound(text):
        return audible(JAPANESE.reader.phones(text))

    assert sound("来てー") == sound("来てっ") == sound("来て") != sound("聞いて")


@pytest.mark.parametrize(
    ("said", "phrase"),
    [
        ("窓を開けて", "窓を開けて"),
        ("窓を開けた", None),
        ("窓を開けてる", None),
        ("箱を開けて", None),
    ],
)
def test_the_phones_decide_when_the_transcript_is_wrong(said, phrase):
    phrases = PhraseMatcher([Entry(text, text) for text in ("窓を開けて", "窓を閉めて")], JAPANESE)
    heard = spikes(audible(JAPANESE.reader.phones(said)))
    transcript = Transcript(
        "まとを明けて", 0.5, score=lambda texts: [-9.0, -14.0], phones=lambda: heard
    )
    found = phrases.match(transcript, Entry(transcript.text, transcript.text), None)
    assert (found and found.text) == phrase


def test_a_profile_whose_search_went_astray_cannot_force_a_phrase():
    unlike = Cues(distance=0.6, score_lead=-25, phones=-40, phones_worst=-15, profile_lead=-120)
    for phones in (False, True):
        assert log_odds(replace(unlike, profile=math.inf), phones, profile=True) < 0


def test_a_profile_that_fits_well_does_not_make_up_for_another_ending():
    clear = Cues(0.1, confidence=0.7, log_length=3, profile=250, joint_worst=3, joint_ending=4)
    assert log_odds(replace(clear, phones_ending=2), phones=True, profile=True) > 0
    remark = replace(
        clear,
        other_ending=1,
        score_lead=-6,
        phones=-5,
        phones_worst=-5,
        phones_ending=-5,
        joint_ending=-6,
    )
    assert log_odds(remark, phones=True, profile=True) < 0
