import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.emotion.labels import LABELS, label
from kowairo.training.corpora.categories import PLACES


@pytest.mark.parametrize("name", ["neutral", "happy", "angry", "sad"])
def test_a_category_lies_in_its_own_region(name):
    assert label(*PLACES[name]) == name
    assert label(*PLACES[name], confidence=0.1) == "uncertain"


@given(st.floats(-1, 1), st.floats(-1, 1), st.floats(0, 1))
def test_every_point_has_a_label(valence, arousal, confidence):
    assert label(valence, arousal, confidence) in LABELS
