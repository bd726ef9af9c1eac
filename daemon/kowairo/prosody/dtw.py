"""Dynamic time warping."""

import numpy as np
from numpy.typing import NDArray

from kowairo.interfaces import Samples
from kowairo.jit import kernel

WarpingPath = NDArray[np.int64]


def dtw(first: Samples, second: Samples) -> tuple[WarpingPath, float]:
    """The cheapest alignment of two sequences, shapes (n, d) and (m, d), and its cost.

    The path is pairs of frame numbers from (0, 0) to (n - 1, m - 1), shape (steps, 2). A step
    advances either sequence or both, and costs the Euclidean distance between the frames it
    reaches.
    """
    if first.ndim != 2 or second.ndim != 2 or first.shape[1] != second.shape[1]:
        raise ValueError(f"cannot align shapes {first.shape} and {second.shape}")
    if not len(first) or not len(second):
        raise ValueError("cannot align an empty sequence")
    costs = _accumulate(
        np.array(first, np.float32, order="C"), np.array(second.T, np.float32, order="C")
    )
    return _trace(costs), float(costs[-1, -1])


@kernel
def _accumulate(rows: Samples, columns: Samples) -> Samples:
    """Costs with a border: entry (i + 1, j + 1) is that of the best path to frames (i, j)."""
    width = columns.shape[1]
    costs = np.empty((len(rows) + 1, width + 1), np.float32)
    costs[0] = np.inf
    costs[:, 0] = np.inf
    costs[0, 0] = 0
    distance = np.empty(width, np.float32)
    for i in range(len(rows)):
        distance[:] = 0
        for k in range(len(columns)):
            value, column = rows[i, k], columns[k]
            for j in range(width):
                distance[j] += (value - column[j]) * (value - column[j])
        diagonal, above, here = costs[i], costs[i, 1:], costs[i + 1, 1:]
        for j in range(width):  # vectorises; only the step from the left is serial
            distance[j] = np.sqrt(distance[j])
            here[j] = distance[j] + (diagonal[j] if diagonal[j] < above[j] else above[j])
        left = here[0]
        for j in range(1, width):
            left += distance[j]
            left = here[j] if here[j] < left else left
            here[j] = left
    return costs


@kernel
def _trace(costs: Samples) -> WarpingPath:
    i, j = costs.shape[0] - 1, costs.shape[1] - 1
    path = np.empty((i + j, 2), np.int64)
    step = len(path)
    while True:
        step -= 1
        path[step, 0], path[step, 1] = i - 1, j - 1
        if i == 1 and j == 1:
            return path[step:]
        diagonal, above, left = costs[i - 1, j - 1], costs[i - 1, j], costs[i, j - 1]
        if i > 1 and j > 1 and diagonal <= above and diagonal <= left:
            i, j = i - 1, j - 1
        elif j == 1 or (i > 1 and above <= left):
            i -= 1
        else:
            j -= 1
