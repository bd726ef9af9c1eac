"""The head that tells speech from barks, sneezes and machines, on the embedding."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from kowairo.interfaces import Samples
from kowairo.training.emotion.dataset import Dataset

_HEARD = 5.0  # the weight of a sound that gets past the VAD, since no other is asked about
_MARGIN = 0.5  # few sneezes are known, so unknown ones lie nearer to speech than these


def fit_speech(speech: Dataset, other: Dataset) -> Samples:
    """Weights on the embedding and a bias, for `Model.speech`."""
    embeddings = (speech + other).measured("embedding")
    center, scale = embeddings.mean(0), embeddings.std(0)
    classifier = LogisticRegression(C=0.001, max_iter=500)
    others = np.where(other.measured("heard"), _HEARD, 1.0)
    importance = np.append(np.ones(len(speech)), others * len(speech) / others.sum())
    spoken = np.arange(len(embeddings)) < len(speech)
    classifier.fit((embeddings - center) / scale, spoken, importance)
    weights = classifier.coef_[0] / scale
    bias = classifier.intercept_[0] - weights @ center - _MARGIN
    return np.append(weights, bias).astype(np.float32)
