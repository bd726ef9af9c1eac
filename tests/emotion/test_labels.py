import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.emotion.labels import LABELS, NEUTRAL_REACH, WORDS, label, strays, within
from kowairo.training.corpora.categories import PLACES


@pytest.mark.parametrize("name", ["neutral", "happy", "angry", "sad"])
def test_a_category_lies_in_its_own_region(name):
    assert label(*PLACES[name]) == name
    assert label(*PLACES[name], confidence=0.1) == "uncertain"


@given(st.floats(-1, 1), st.floats(-1, 1), st.floats(0, 1))
def test_every_point_has_a_label(valence, arousal, confidence):
    assert label(valence, arousal, confidence) in LABELS


@given(st.sampled_from(WORDS), st.floats(-1, 1), st.floats(-1, 1))
def test_a_point_is_moved_into_its_labels_region_only_if_it_lies_outside(word, valence, arousal):
    moved = within(word, valence, arousal)
    if word == "neutral":
        assert math.hypot(*moved) <= NEUTRAL_REACH
        assert (moved == (valence, arousal)) == (math.hypot(valence, arousal) <= NEUTRAL_REACH)
    elif label(valence, arousal) == word:
        assert moved == (valence, arousal)
    else:
        assert label(*(round(value, 4) for value in moved)) == word
    assert max(map(abs, moved)) <= 1


def test_a_point_strays_by_its_distance_from_a_labels_directions():
    found = dict(zip(WORDS, strays(np.array([[0.3, -0.4]]))[0], strict=True))
    assert found["relaxed"] == 0
    assert [found[word] for word in ("happy", "sad", "angry")] == pytest.approx([0.4, 0.3, 0.5])
    assert found["neutral"] == pytest.approx(0.5 - NEUTRAL_REACH)
