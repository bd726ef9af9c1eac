import numpy as np
import pytest

from kowairo.emotion.classifier import Classifier, Labelling, Prior, decide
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


def test_a_baseline_counts_for_more_as_it_grows_and_for_nothing_if_it_does_not_fit():
    classifier = Classifier(Labelling(), (), np.zeros(4, "f4"), 1.0)
    one, many = (classifier.shift(Baseline(np.ones(4, "f4"), count))[0] for count in (1, 20))
    assert -1 < many < one < -0.5
    for unfit in (None, Baseline(neutral=(0.1, 0.1)), Baseline(np.ones(5, "f4"), 3)):
        assert not classifier.shift(unfit).any()


@pytest.mark.parametrize(
    ("anger", "word", "low", "high"),
    [(0.1, "neutral", 0.85, 1), (4, "neutral", 0.35, 0.55), (6, "angry", 0.8, 0.9)],
)
def test_calm_gets_the_benefit_of_the_doubt_with_little_confidence(anger, word, low, high):
    scores = np.log([{"neutral": 1, "angry": anger}.get(name, 0.001) for name in WORDS])
    probabilities = Prior(odds={"angry": 5}).probabilities(scores)
    found, confidence = decide(probabilities)
    assert found == word == WORDS[probabilities.argmax()]
    assert low < confidence < high


def test_a_poor_recording_and_an_unfamiliar_sound_lower_the_confidence():
    classifier = Classifier(Labelling(), (), np.zeros(4, "f4"), 1.0)
    scores, points = np.tile(4.0 * (np.array(WORDS) == "happy"), (3, 1)), np.zeros((3, 2))
    novelty, qualities = np.array([0.9, 0.9, 2]), np.array([1, 0.4, 1])
    found = classifier.probabilities(scores, points, np.zeros(3, bool), novelty, qualities)
    usual, poor, unfamiliar = found.max(1)
    assert max(poor, unfamiliar) < 0.8 * usual
