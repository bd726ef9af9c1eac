"""MLLR (Leggetter and Woodland, 1995) and MAP (Lee, Lin and Juang, 1991) for Gaussian means."""

from dataclasses import dataclass

import numpy as np

from kowairo.hmm.model import AcousticModel, Floats, Integers
from kowairo.jit import kernel

PRIOR_FRAMES = 200.0
"""The weight of the belief that a regression class needs no change."""
MAP_FRAMES = 5.0
"""The weight of the belief that one Gaussian needs no change, which is MAP's tau."""

_STATE_FRAMES = 30  # The weight of the belief that a whole state needs no change.
# Gaussians are too sure of a voice that they never heard, so their shares of a frame are softened.
_SOFTENING = 2.0
_CLASSES = (
    "silB silE sp q",
    "a a:",
    "i i: e e: y",
    "u u: o o: w",
    "N m n my ny",
    "s sh ts ch z j",
    "k t p ky py h hy f",
)  # All other phones form one more class.


@dataclass(frozen=True)
class Statistics:
    """All that adaptation needs to know of some speech. The order of its frames is gone."""

    counts: Floats
    """The frames that each Gaussian accounts for, shape (states, mixtures)."""
    sums: Floats
    """The sum of those frames, shape (states, mixtures, dimensions)."""

    @classmethod
    def empty(cls, model: AcousticModel) -> "Statistics":
        return cls(np.zeros_like(model.weights), np.zeros_like(model.means))

    def __add__(self, other: "Statistics") -> "Statistics":
        return Statistics(self.counts + other.counts, self.sums + other.sums)


def accumulate(
    model: AcousticModel, means: Floats, features: Floats, states: Integers
) -> Statistics:
    """The statistics of frames whose states are known, shared among each state's Gaussians."""
    found = Statistics.empty(model)
    _accumulate(model.constants, means, model.variances, features, states, found.counts, found.sums)
    return found


def regression_classes(model: AcousticModel) -> Integers:
    """Each state's class, by its phone's manner and place. A class shares one transform."""
    named = {name: index for index, names in enumerate(_CLASSES) for name in names.split()}
    classes = np.zeros(len(model.means), np.int32)
    for name, phone in model.phones.items():
        classes[list(phone.states)] = named.get(name, len(_CLASSES))
    return classes


def transform(means: Floats, variances: Floats, seen: Statistics) -> Floats:
    """The most likely W = [b A] of Li et al., section 2, shape (dimensions, dimensions + 1)."""
    size = means.shape[-1]
    extended = np.insert(means.reshape(-1, size).astype(np.float64), 0, 1, axis=1)
    precisions = 1 / variances.reshape(-1, size).T
    # With diagonal covariances each row of W has its own normal equations.
    left = np.array([(extended.T * row) @ extended for row in seen.counts.ravel() * precisions])
    right = (seen.sums.reshape(-1, size).T * precisions) @ extended
    # A class with fewer Gaussians than dimensions leaves W open: then stay near no change.
    ridge = 1e-6
    left += ridge * np.eye(size + 1)
    right += ridge * np.eye(size, size + 1, 1)
    return np.linalg.solve(left, right[:, :, None])[:, :, 0].astype(np.float32)


def mllr(model: AcousticModel, means: Floats, seen: Statistics) -> Floats:
    """`means` transformed to fit `seen`: first all alike, then class by class.

    Each transform also has to fit imagined frames that lie on the means as they were, so a class
    with little speech follows the others, and with little speech at all nothing changes.
    """
    means = means.copy()
    classes = regression_classes(model)
    for members in (classes >= 0, *(classes == index for index in np.unique(classes))):
        before, weights = means[members], model.weights[members]
        imagined = weights * np.float32(PRIOR_FRAMES / len(weights))
        both = Statistics(seen.counts[members], seen.sums[members])
        both += Statistics(imagined, imagined[:, :, None] * before)
        matrix = transform(before, model.variances[members], both)
        means[members] = before @ matrix[:, 1:].T + matrix[:, 0]
    return means


def map_means(means: Floats, seen: Statistics) -> Floats:
    """`means` moved towards their frames, as far as the number of those warrants.

    A state's Gaussians first move together, so that one that was not heard follows the others.
    """
    departures = (seen.sums - seen.counts[:, :, None] * means).sum(axis=1)
    means = means + (departures / (seen.counts.sum(axis=1, keepdims=True) + _STATE_FRAMES))[:, None]
    weight = np.float32(MAP_FRAMES)
    return (weight * means + seen.sums) / (weight + seen.counts[:, :, None])


@kernel
def _accumulate(
    constants: Floats,
    means: Floats,
    variances: Floats,
    features: Floats,
    states: Integers,
    counts: Floats,
    sums: Floats,
) -> None:
    mixtures, size = means.shape[1:]
    logs = np.empty(mixtures, np.float32)
    for frame in range(len(states)):
        state, values = states[frame], features[frame]
        for mixture in range(mixtures):
            centre, spread, distance = means[state, mixture], variances[state, mixture], 0.0
            for n in range(size):
                distance += (values[n] - centre[n]) ** 2 / spread[n]
            logs[mixture] = constants[state, mixture] - distance / 2
        shares = np.exp((logs - logs.max()) / _SOFTENING)
        shares /= shares.sum()
        for mixture in range(mixtures):
            if shares[mixture] > 1e-4:
                counts[state, mixture] += shares[mixture]
                for n in range(size):
                    sums[state, mixture, n] += shares[mixture] * values[n]
