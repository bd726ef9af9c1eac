"""Support vector regression with an RBF kernel, evaluated in NumPy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kowairo.emotion.features import PROSODY_SIZE
from kowairo.interfaces import Samples

LIMIT = 6.0
"""Deviations at which a feature is cut off: a ratio of contours can be any size."""
GRID = np.mgrid[-0.9:0.9:7j, -0.9:0.9:7j].reshape(2, -1).T.astype(np.float32)


@dataclass(frozen=True)
class Space:
    """Where distances are measured: standardised features, on a basis if there is one."""

    center: Samples
    scale: Samples
    basis: Samples | None = None
    """Shape (features, dimensions)."""

    def standard(self, features: Samples) -> Samples:
        return np.clip((features - self.center) / self.scale, -LIMIT, LIMIT)

    def novelty(self, features: Samples) -> Samples:
        """How far each row's embedding lies from the training data's mean, in deviations."""
        return np.sqrt(np.mean(self.standard(features)[:, PROSODY_SIZE:] ** 2, 1))

    def place(self, features: Samples) -> Samples:
        """Shape (n, features) to (n, dimensions)."""
        standard = self.standard(features)
        return standard if self.basis is None else standard @ self.basis


def rbf(first: Samples, second: Samples, gamma: float) -> Samples:
    """exp(-gamma |a - b|^2) for each row of `first` with each row of `second`."""
    kernel = first @ second.T
    kernel *= np.float32(2 * gamma)
    kernel -= np.float32(gamma) * np.einsum("ij,ij->i", first, first)[:, None]
    kernel -= np.float32(gamma) * np.einsum("ij,ij->i", second, second)
    np.clip(kernel, -60, 0, out=kernel)  # below this lie subnormal numbers, which are slow
    return np.exp(kernel, out=kernel)


def error_terms(estimates: Samples, standard: Samples) -> Samples:
    """What the expected error is linear in: 1, nearness to each point of GRID, and the features.

    Errors are large where happy and angry meet, and the features tell of noise and echo.
    """
    ones = np.ones((len(estimates), 1), np.float32)
    return np.hstack([ones, rbf(estimates[:, [0, -1]], GRID, 8), standard / np.float32(250)])


@dataclass(frozen=True)
class Estimator:
    """An SVR for each axis, with shared support vectors, and the networks' share."""

    space: Space
    support: NDArray[np.int8]
    """Shape (vectors, dimensions), in steps. The SVRs were fitted to these rounded values."""
    step: float
    gamma: float
    coefficients: Samples
    """Shape (vectors, axes)."""
    intercepts: Samples
    error_weights: Samples
    """The weights of `error_terms`, fitted to the errors on held-out speakers."""
    network_gains: Samples | None = None
    """What the networks' mean is multiplied by, for each axis."""

    def predict(self, features: Samples) -> Samples:
        """The SVRs' part: shape (n, features) to (n, axes)."""
        kernel = rbf(self.space.place(features), self.support * np.float32(self.step), self.gamma)
        return kernel @ self.coefficients + self.intercepts

    def estimate(self, features: Samples, followed: Samples | None = None) -> Samples:
        """The estimates of n utterances, within -1..1. `followed` is the networks' mean."""
        estimates = self.predict(features)
        if self.network_gains is not None and followed is not None:
            estimates += self.network_gains * followed
        return np.clip(estimates, -1, 1)

    def expected_errors(self, features: Samples, estimates: Samples) -> Samples:
        """How far each estimate is likely to lie from the listeners' ratings."""
        return error_terms(estimates, self.space.standard(features)) @ self.error_weights
