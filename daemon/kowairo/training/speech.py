"""The head that tells speech from barks, sneezes and machines, on the embedding."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from kowairo.interfaces import Samples
from kowairo.training.dataset import Dataset

_LENIENCE = 0.5  # log odds in favour of speech: a lost word is worse than a bark let through


def fit_speech(speech: Dataset, other: Dataset) -> Samples:
    """Weights on the embedding and a bias, for `Model.speech`."""
    embeddings = (speech + other).measured("embedding")
    center, scale = embeddings.mean(0), embeddings.std(0)
    classifier = LogisticRegression(C=0.01, class_weight="balanced", max_iter=500)
    classifier.fit((embeddings - center) / scale, np.arange(len(embeddings)) < len(speech))
    weights = classifier.coef_[0] / scale
    bias = classifier.intercept_[0] - weights @ center + _LENIENCE
    return np.append(weights, bias).astype(np.float32)
