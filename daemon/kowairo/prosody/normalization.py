"""Frame-level normalisation by a neutral reference (Suzuki et al., sections II-B and III-A)."""

import numpy as np

from kowairo.interfaces import Samples
from kowairo.prosody.dtw import WarpingPath, dtw
from kowairo.prosody.groups import GROUPS, Combination


def align(spoken: Samples, reference: Samples) -> WarpingPath:
    """The DTW path between two sets of contours, on MFCC and delta MFCC."""
    return dtw(spoken[:, GROUPS["mfcc"]], reference[:, GROUPS["mfcc"]])[0]


def warp(reference: Samples, path: WarpingPath) -> Samples:
    """For each input frame x, the mean of the reference's frames c(x): the sum in equation 1."""
    counts = np.bincount(path[:, 0])
    sums = np.add.reduceat(reference[path[:, 1]], np.cumsum(counts) - counts)
    return (sums / counts[:, None]).astype(np.float32)


def normalize(spoken: Samples, warped: Samples, combination: Combination) -> Samples:
    """Equations 2-4, group by group. Division by zero keeps the spoken value, as the paper says.

    `spoken` and `warped` (from `warp`) have shape (frames, 32), and so has the result.
    """
    result = spoken.copy()
    for group, method in combination.items():
        columns = GROUPS[group]
        if method == "subtraction":
            result[:, columns] -= warped[:, columns]
        elif method == "division":
            result[:, columns] /= np.where(warped[:, columns] == 0, 1, warped[:, columns])
    return result
