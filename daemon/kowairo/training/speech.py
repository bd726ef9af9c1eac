"""The head that tells speech from barks, sneezes and machines, on the embedding."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from kowairo.interfaces import Samples
from kowairo.training.dataset import Dataset

_KEPT = 0.997
"""The share of held-out speech, degraded and cut short included, that passes the threshold."""


def fit_speech(speech: Dataset, other: Dataset) -> Samples:
    """Weights on the embedding and a bias, for `Model.speech`."""
    embeddings = (speech + other).measured("embedding")
    center, scale = embeddings.mean(0), embeddings.std(0)
    points = (embeddings - center) / scale
    is_speech = np.arange(len(points)) < len(speech)
    sources = np.concatenate([speech.speakers, other.column("path")])
    classifier = LogisticRegression(C=0.01, class_weight="balanced", max_iter=500)
    held_out = cross_val_predict(
        classifier, points, is_speech, groups=sources, cv=GroupKFold(), method="decision_function"
    )
    threshold = np.quantile(held_out[is_speech], 1 - _KEPT)
    weights = classifier.fit(points, is_speech).coef_[0] / scale
    bias = classifier.intercept_[0] - weights @ center - threshold
    return np.append(weights, bias).astype(np.float32)
