"""The linear heads on Whisper's states."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kowairo.interfaces import Samples

Labels = NDArray[np.bool_]


def linear_head(model: Any, features: Samples, targets: NDArray[Any]) -> dict[str, Samples]:
    """Fit a linear model of scikit-learn to standardized features. The head takes raw ones."""
    mean, spread = features.mean(0), features.std(0)
    weight = np.ravel(model.fit((features - mean) / spread, targets).coef_) / spread
    bias = np.ravel(model.intercept_ - mean @ weight)
    return {"weight": weight.astype(np.float32), "bias": bias.astype(np.float32)}
