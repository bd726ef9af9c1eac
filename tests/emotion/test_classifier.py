import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kowairo.emotion.classifier import Classifier, Discriminant, decide
from kowairo.emotion.labels import WORDS
from kowairo.emotion.results import Baseline


@pytest.mark.parametrize(
    ("probabilities", "word", "confidence"),
    [
        ({"neutral": 0.45, "sad": 0.3, "happy": 0.25}, "neutral", 0.45),
        ({"angry": 0.45, "sad": 0.3, "happy": 0.25}, "uncertain", 0.45),
        ({"neutral": 0.4, "angry": 0.25, "displeased": 0.35}, "displeased", 0.6),
        ({"neutral": 0.2, "sad": 0.3, "happy": 0.25, "excited": 0.25}, "uncertain", 0.3),
    ],
)
def test_anger_needs_more_evidence_than_other_labels(probabilities, word, confidence):
    found = decide(np.array([probabilities.get(name, 0) for name in WORDS]))
    assert found == (word, pytest.approx(confidence))


def made_up(variant_odds=-30):
    """Its first three inputs are the distances towards joy, anger and sadness."""
    offsets = np.array([0, 0, 0, *[variant_odds] * 3], "f4")
    calibration = np.diag(np.array([2, 2, 2, 1], "f4"))
    discriminant = Discriminant(np.eye(4, 6, dtype="f4"), offsets, calibration)
    return Classifier(discriminant, discriminant, np.zeros(4, "f4"), 1.0)


def test_a_baseline_counts_for_more_as_it_grows_and_for_nothing_if_it_does_not_fit():
    classifier = made_up()
    one, many = (classifier.shift(Baseline(np.ones(4, "f4"), count))[0] for count in (1, 20))
    assert -1 < many < one < -0.5
    for unfit in (None, Baseline(neutral=(0.1, 0.1)), Baseline(np.ones(5, "f4"), 3)):
        assert not classifier.shift(unfit).any()


@settings(max_examples=50)
@given(st.lists(st.floats(-1e4, 1e4), min_size=4, max_size=4), st.floats(0, 1), st.floats(-50, 50))
def test_any_embedding_gets_probabilities(embedding, evidence, variant_odds):
    discriminant = made_up(variant_odds).stranger
    found = discriminant.probabilities(np.array([embedding], "f4"), np.array([evidence], "f4"))
    assert found.min() >= 0
    assert found.sum() == pytest.approx(1, abs=1e-5)


def test_a_variant_takes_its_share_from_its_own_label():
    angry, ample = np.array([[0, 2, 0, 0]], "f4"), np.ones(1)
    whole, halved = (
        dict(zip(WORDS, made_up(odds).stranger.probabilities(angry, ample)[0], strict=True))
        for odds in (-30, 0)
    )
    assert whole["angry"] == pytest.approx(np.exp(4) / (np.exp(4) + np.exp(1) + 2))
    assert halved["displeased"] == halved["angry"] == pytest.approx(whole["angry"] / 2)
    assert halved["sad"] == whole["sad"]


def test_a_poor_recording_an_unfamiliar_sound_and_a_contrary_valence_make_a_label_less_likely():
    happy = np.tile(np.array([2, 0, 0, 0], "f4"), (4, 1))
    points = np.array([[0.2, 0.2], [0.2, 0.2], [0.2, 0.2], [-0.3, 0.3]])
    novelty, evidence = np.array([0.9, 0.9, 2, 0.9]), np.array([1, 0.2, 1, 1])
    found = made_up().probabilities(happy, points, np.zeros(4, bool), novelty, evidence)
    usual, *others = found[:, WORDS.index("happy")]
    assert max(others) < 0.8 * usual
