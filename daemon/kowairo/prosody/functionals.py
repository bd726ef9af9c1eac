"""The twelve statistics that turn 32 contours into 384 values (Suzuki et al., section IV-C)."""

import numpy as np
from numpy.typing import NDArray

from kowairo.interfaces import Samples
from kowairo.jit import kernel
from kowairo.prosody import groups

NAMES = (
    *("max", "min", "range", "max_position", "min_position", "mean"),
    *("slope", "offset", "residual", "deviation", "skewness", "kurtosis"),
)
FEATURE_NAMES = [f"{contour}_{name}" for contour in groups.NAMES for name in NAMES]
"""The names of the 384 values of `feature_vector`."""


def feature_vector(contours: Samples) -> Samples:
    """The 384 values of contours of shape (frames, 32), in the order of FEATURE_NAMES."""
    return np.clip(functionals(contours).ravel(), -1e15, 1e15).astype(np.float32)


def functionals(contours: Samples) -> NDArray[np.float64]:
    """The statistics of contours of shape (frames, n): shape (n, 12), in the order of NAMES.

    Positions are frame numbers. Slope (a frame), offset and mean squared residual are those of
    the least-squares line. A constant contour has skewness and kurtosis 0.
    """
    if contours.ndim != 2 or not len(contours):
        raise ValueError(f"expected contours of shape (frames, n), not {contours.shape}")
    return _functionals(np.array(contours.T, np.float64, order="C"))


@kernel
def _functionals(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    result = np.zeros((len(rows), 12))
    count = rows.shape[1]
    middle, time_variance = (count - 1) / 2, (count * count - 1) / 12
    for index in range(len(rows)):
        row, out = rows[index], result[index]
        highest, lowest, mean = row.argmax(), row.argmin(), row.mean()
        second = third = fourth = covariance = 0.0
        for t in range(count):
            value = row[t] - mean
            second += value * value / count
            third += value * value * value / count
            fourth += value * value * value * value / count
            covariance += value * (t - middle) / count
        out[0], out[1], out[2] = row[highest], row[lowest], row[highest] - row[lowest]
        out[3], out[4], out[5], out[7] = highest, lowest, mean, mean
        if out[2] > 0:
            slope = covariance / time_variance
            out[6], out[7] = slope, mean - slope * middle
            out[8], out[9] = max(0.0, second - slope * covariance), np.sqrt(second)
            out[10], out[11] = third / second**1.5, fourth / (second * second)
    return result
