"""Phone HMMs with diagonal Gaussian mixtures, and their likelihoods."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kowairo.jit import kernel

Floats = NDArray[np.float32]
Integers = NDArray[np.int32]

_BLOCK = 48  # frames scored at a time, so that their Gaussians stay in the processor's cache


@dataclass(frozen=True)
class Phone:
    states: tuple[int, ...]
    """Its emitting states, as rows of the model's arrays."""
    transitions: Floats
    """Probabilities, with HTK's entry state first and its exit state last."""


@dataclass(frozen=True)
class AcousticModel:
    """A speaker-independent model. Adaptation changes only the means, which are kept apart."""

    phones: dict[str, Phone]
    weights: Floats
    """Shape (states, mixtures); zero where a state has fewer Gaussians than others."""
    means: Floats
    """Shape (states, mixtures, dimensions)."""
    variances: Floats

    @cached_property
    def constants(self) -> Floats:
        """Each Gaussian's weighted log density at its mean, shape (states, mixtures)."""
        spread = np.log(2 * np.pi * self.variances).sum(axis=2)
        return (np.log(np.maximum(self.weights, 1e-30)) - spread / 2).astype(np.float32)

    @cached_property
    def fingerprint(self) -> str:
        """Tells this model from others, since a profile fits only the one that it was made from."""
        return hashlib.sha256(self.means.astype("<f4").tobytes()).hexdigest()


class Scorer:
    """State likelihoods under several sets of means, shape (models, *model.means.shape)."""

    def __init__(self, model: AcousticModel, means: Floats) -> None:
        def by_column(values: Floats) -> Floats:
            return np.ascontiguousarray(values.T.reshape(values.shape[2], -1), np.float32)

        def linear(centres: Floats) -> Floats:
            scaled = centres / model.variances
            offset = model.constants - np.einsum("smd,smd->sm", scaled, centres) / 2
            return by_column(np.dstack([scaled, offset]))

        self._states = len(model.means)
        self._quadratic = by_column(np.float32(-0.5) / model.variances)  # the same for every set
        self._linear = [linear(centres) for centres in means]

    def __call__(self, features: Floats) -> Floats:
        """Log likelihoods of `features` (frames, dimensions), shape (models, frames, states)."""
        scores = np.empty((len(self._linear), len(features), self._states), np.float32)
        extended = np.hstack([features, np.ones((len(features), 1), np.float32)])
        for start in range(0, len(features), _BLOCK):
            block = slice(start, start + _BLOCK)
            shared = np.square(features[block]) @ self._quadratic
            for index, linear in enumerate(self._linear):
                _mix(shared, extended[block] @ linear, scores[index, block])
        return scores


@kernel
def _mix(shared: Floats, own: Floats, scores: Floats) -> None:
    """Sum each state's Gaussians. Their logs are `shared + own`, laid out mixture by mixture."""
    states = scores.shape[1]
    best, total = np.empty(states, np.float32), np.empty(states, np.float32)
    one, half, step, floor = np.float32(1), np.float32(0.5), np.float32(1 / 64), np.float32(-30)
    for frame in range(len(scores)):
        logs, common = own[frame], shared[frame]
        for index in range(len(logs)):
            logs[index] += common[index]
        best[:], total[:] = -np.inf, 0
        for first in range(0, len(logs), states):
            row = logs[first:]
            for state in range(states):
                best[state] = row[state] if row[state] > best[state] else best[state]
        for first in range(0, len(logs), states):
            row = logs[first:]
            for state in range(states):
                # exp(x) as exp(x / 64) ** 64, within 1e-4: unlike a call, this is vectorised.
                x = row[state] - best[state]
                x = (x if x > floor else floor) * step
                x = one + x + half * x * x
                for _ in range(6):
                    x *= x
                total[state] += x
        for state in range(states):
            scores[frame, state] = best[state] + np.log(total[state])
