"""Many SVRs on one kernel at once, for cross-validation.

libsvm would solve each fold alone and read the kernel again for each. This solves the same dual
problem by coordinate descent (Hsieh et al., 2008), and uses each row of the kernel for every fold
and axis while it is in the processor's cache. The intercept is the multiplier of an augmented
Lagrangian for the constraint that the coefficients sum to zero. Under that constraint,
centring the kernel changes nothing but the intercept, and descent takes far fewer sweeps.
"""

import numpy as np
from numpy.typing import NDArray

from kowairo.interfaces import Samples
from kowairo.jit import kernel

_TOLERANCE = 0.01  # of the optimality conditions, in deviations of the target
_MOST_SWEEPS = 1000
_PENALTY = 0.05


def svr_estimates(gram: Samples, targets: Samples, costs: Samples, epsilon: float) -> Samples:
    """Fit an SVR for each row of `costs` and each axis, and estimate every utterance with it.

    `gram` is the kernel, shape (n, n), and `targets` has shape (n, axes). `costs` has shape
    (fits, n): each utterance's C, or 0 to hold it out. The result has shape (fits, n, axes).
    """
    fits, axes = len(costs), targets.shape[1]
    wanted = np.tile(targets.T.astype(np.float32), (fits, 1))
    bounds = np.repeat(costs.astype(np.float32), axes, 0)
    order = np.random.default_rng(0).permuted(np.tile(np.arange(len(gram)), (16, 1)), axis=1)
    estimates = _descend(gram, gram.mean(1), np.ascontiguousarray(wanted), bounds, epsilon, order)
    return estimates.reshape(fits, axes, -1).transpose(0, 2, 1)


@kernel
def _descend(
    gram: Samples,
    means: Samples,
    targets: Samples,
    bounds: Samples,
    epsilon: float,
    orders: NDArray[np.int64],
) -> Samples:
    problems, count = targets.shape
    coefficients = np.zeros((problems, count))
    sums = np.zeros((problems, count), np.float32)  # of the kernel's rows times the coefficients
    totals, shifts, intercepts = np.zeros(problems), np.zeros(problems), np.zeros(problems)
    constant = means.mean() + _PENALTY
    for sweep in range(_MOST_SWEEPS):
        worst = 0.0
        for i in orders[sweep % len(orders)]:
            row, curvature = gram[i], gram[i, i] - 2 * means[i] + constant
            for p in range(problems):
                old = coefficients[p, i]
                centring = (constant - means[i]) * totals[p] - shifts[p]
                pull = old * curvature + targets[p, i] - sums[p, i] - centring - intercepts[p]
                new = np.sign(pull) * min(max(abs(pull) - epsilon, 0) / curvature, bounds[p, i])
                change = np.float32(new - old)
                if abs(change) * curvature > _TOLERANCE / 2:
                    worst = max(worst, abs(change) * curvature)
                    coefficients[p, i] += change
                    totals[p] += change
                    shifts[p] += change * means[i]
                    out = sums[p]
                    for j in range(count):
                        out[j] += change * row[j]
        intercepts += _PENALTY * totals
        if max(worst, _PENALTY * np.abs(totals).max()) < _TOLERANCE:
            break
    for p in range(problems):
        sums[p] += (means.mean() - means) * totals[p] - shifts[p] + intercepts[p]
    return sums
