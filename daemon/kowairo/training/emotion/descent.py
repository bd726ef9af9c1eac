"""Gradient descent for the networks of `emotion.network`, with JAX and Optax."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from kowairo.emotion.network import Weights, forward, shapes
from kowairo.interfaces import Samples

BATCH = 64

_HIDDEN = 128
_RATE, _DECAY = 3e-3, 0.2
_UNIT = 0.3  # the targets are divided by this, so that outputs are of the order of one
_LABEL_WEIGHT = 0.75


class Batches(NamedTuple):
    """The utterances that a network learns from, in order. Each array has a row for each."""

    moments: Any
    """The numbers of its moments, padded to one length."""
    present: Any
    """1 for each of those that is not padding."""
    shifts: Any
    """What is added to each of its moments."""
    targets: Any
    labels: Any
    """The probability of each class. A row of zeros teaches nothing."""


def descend(moments: Samples, drawn: Batches, random: np.random.Generator) -> dict[str, Samples]:
    """A network whose outputs are the axes. It learns the classes too, which only guide it."""
    axes = drawn.targets.shape[1]
    start = {
        name: (random.normal(0, (3 * shape[0]) ** -0.5, shape) * (len(shape) - 1)).astype("f4")
        for name, shape in shapes(moments.shape[1], _HIDDEN, axes + drawn.labels.shape[1]).items()
    }
    batches = Batches(*(part.reshape(-1, BATCH, *part.shape[1:]) for part in drawn))
    network = {name: np.array(found) for name, found in _adamw(start, moments, batches).items()}
    for name in ("output", "output_bias"):
        network[name] = network[name][..., :axes] * np.float32(_UNIT)
    return network


@jax.jit
def _adamw(network: Weights, moments: Any, batches: Batches) -> Weights:
    steps = len(batches.targets)
    rate = optax.warmup_cosine_decay_schedule(0, _RATE, steps // 10, steps)
    optimizer = optax.adamw(rate, weight_decay=_DECAY)

    def step(carried: Any, batch: Batches) -> tuple[Any, None]:
        weights, state = carried
        updates, state = optimizer.update(jax.grad(_loss)(weights, moments, batch), state, weights)
        return (optax.apply_updates(weights, updates), state), None

    return jax.lax.scan(step, (network, optimizer.init(network)), batches)[0][0]


def _loss(network: Weights, moments: Any, batch: Batches) -> Any:
    """The distance, 1 - CCC of each axis, and the cross-entropy of the class."""
    inputs = moments[batch.moments] + batch.shifts[:, None]
    found, targets = forward(network, inputs, batch.present[..., None], jnp), batch.targets / _UNIT
    estimates, scores = jnp.split(found, [targets.shape[1]], 1)
    errors = estimates - targets
    spread = estimates.var(0) + targets.var(0) + errors.mean(0) ** 2 + 0.01
    return (
        jnp.sqrt((errors**2).sum(1) + 0.03).mean()
        + ((errors**2).mean(0) / spread).sum()
        + _LABEL_WEIGHT * optax.softmax_cross_entropy(scores, batch.labels).mean()
    )
