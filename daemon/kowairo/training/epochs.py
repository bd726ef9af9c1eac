"""The training loop that both phone networks share."""

from collections.abc import Callable, Iterable
from typing import Any

import jax
import numpy as np
import optax

_DECAY = 0.1


def after_epochs(
    weights: dict[str, Any],
    loss: Callable[..., Any],
    epochs: Iterable[Iterable[Iterable[Any]]],
    rate: optax.Schedule,
) -> dict[str, Any]:
    """The weights after AdamW has seen each batch of each epoch.

    `loss` takes the weights and then a batch's arrays, and gives the loss for one phone.
    """
    optimizer = optax.chain(optax.clip_by_global_norm(1), optax.adamw(rate, weight_decay=_DECAY))

    @jax.jit
    def step(weights: Any, state: Any, *batch: Any) -> tuple[Any, Any, Any]:
        value, slopes = jax.value_and_grad(loss)(weights, *batch)
        changes, state = optimizer.update(slopes, state, weights)
        return optax.apply_updates(weights, changes), state, value

    state = optimizer.init(weights)
    for number, batches in enumerate(epochs, 1):
        losses = []
        for batch in batches:
            weights, state, value = step(weights, state, *batch)
            losses.append(float(value))
        print(f"epoch {number}: a loss of {np.mean(losses):.3f} for each phone", flush=True)
    return weights
