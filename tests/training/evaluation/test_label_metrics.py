import numpy as np
import pytest

from kowairo.emotion.labels import WORDS
from kowairo.training.evaluation.label_metrics import (
    calibration_error,
    label_scores,
    merged,
    reliability,
)


def test_recall_weighs_categories_alike_and_counts_kinds_of_a_label():
    categories = np.array(["angry", "angry", "happy", *["neutral"] * 4, "fear"])
    labels = ["displeased", "uncertain", "excited", "relaxed", "neutral", "neutral", "angry", "sad"]
    assert label_scores(merged(labels), categories) == pytest.approx(
        {"mean_recall": (0.5 + 0 + 0.75) / 3, "neutral_called_angry": 0.25}
    )


def test_the_calibration_error_by_hand():
    """Four claims of 0.95 of which three are right, and a wrong claim of 0.55."""
    rows = [{"angry": 0.5, "displeased": 0.45, "sad": 0.05}] * 4 + [{"sad": 0.55, "happy": 0.45}]
    probabilities = np.array([[row.get(word, 0) for word in WORDS] for row in rows])
    bins = reliability(probabilities, np.array(["angry"] * 3 + ["happy"] * 2))
    assert calibration_error(bins) == pytest.approx((4 * 0.2 + 0.55) / 5)
