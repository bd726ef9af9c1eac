"""Learning the space in which the SVRs measure distances."""

import numpy as np
import scipy.linalg

from kowairo.emotion.estimator import Space, rbf
from kowairo.interfaces import Samples

_ROWS = 5000
_PCA_ROWS = 12_000
_DRAWS = 2
_PROBES = 500
_GAMMA = 0.7
_RIDGE = 0.3


def standard_space(features: Samples) -> Space:
    """Each feature to mean 0 and deviation 1, whatever its outer percentiles do."""
    tame = np.clip(features, *np.percentile(features, [1, 99], axis=0))
    center, deviation = tame.mean(0), tame.std(0)
    scale = np.where(deviation > 1e-6 * np.abs(center) + 1e-12, deviation, 1)
    return Space(center.astype(np.float32), scale.astype(np.float32))


def principal_axes(points: Samples, count: int, emphasis: Samples | float = 1.0) -> Samples:
    """A matrix that scales each column to a deviation of `emphasis` and keeps `count` main axes."""
    points = points[:: 1 + len(points) // _PCA_ROWS]
    scale = np.maximum(points.std(0), np.float32(1e-2)) / emphasis
    standard = (points - points.mean(0)) / scale
    return scipy.linalg.eigh(standard.T @ standard, driver="evd")[1][:, -count:] / scale[:, None]


def learned_basis(
    points: Samples, targets: Samples, weights: Samples, dimensions: int, focus: float = 0.5
) -> Samples:
    """The directions along which the targets change most, each scaled by how much.

    Most of what varies in speech is words, voice and room, and a plain RBF kernel weighs all that
    like emotion. So fit kernel ridge regression, and take the square root of its average gradient
    outer product as the metric: one step of a recursive feature machine. A large corpus is
    sampled, several times so that the result owes little to chance.
    """
    random, chances = np.random.default_rng(0), weights / weights.sum(dtype=float)
    products = np.zeros((points.shape[1],) * 2, np.float32)
    for _ in range(_DRAWS if len(points) > _ROWS else 1):
        rows = random.choice(len(points), min(len(points), _ROWS), replace=False, p=chances)
        gradients = _gradients(points[rows], targets[rows])
        products += gradients.T @ gradients
    values, vectors = scipy.linalg.eigh(products, driver="evd")
    strengths = (np.maximum(values, 0) / max(values[-1], 1e-30)) ** (focus / 2)
    return (vectors * strengths)[:, ::-1][:, :dimensions]


def _gradients(points: Samples, targets: Samples) -> Samples:
    """Of each target's regression, at some of the points, up to a common factor."""
    gram = rbf(points, points, _GAMMA / max(points.var(0).sum(), 1e-6))
    gram[np.diag_indices(len(gram))] += _RIDGE
    solutions = scipy.linalg.cho_solve(scipy.linalg.cho_factor(gram), targets - targets.mean(0))
    probes, near = points[:_PROBES], gram[:_PROBES]
    return np.vstack(
        [
            near @ (points * solution[:, None]) - (near @ solution)[:, None] * probes
            for solution in solutions.T.astype(np.float32)
        ]
    )
