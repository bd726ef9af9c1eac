"""Rebuild the network that describes a voice from its mel spectrum.

    python -m kowairo.training.speakers.voice_network CORPORA

CORPORA holds the folders that docs/speakers.md lists. The network learns to tell the training
speakers apart under an additive margin (Wang and others, 2018).
"""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from safetensors.numpy import save_file
from tqdm import trange

from kowairo.interfaces import Samples
from kowairo.speakers import network
from kowairo.training.speakers import voice_material
from kowairo.training.speakers.voice_crops import Crops

_WIDTH, _UNITS, _DIMENSIONS = 256, 768, 192
_LAYERS = {
    "input": (3 * network.BANDS, _WIDTH),
    "pairs": (2 * _WIDTH, _WIDTH),
    **{f"delay{distance}": (3 * _WIDTH, _WIDTH) for distance in network.DILATIONS},
    "units": (_WIDTH, _UNITS),
}
_STEPS, _BATCH, _WARM_UP = 10_000, 128, 30
_RATE, _DECAY = 0.01, 0.05
_SCALE, _MARGIN = 30, 0.2  # The margin grows to this size over the first third of the steps.
_LEAST_SPREAD = 0.01  # This keeps a unit that never fires from being divided by zero.
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


def trained(crops: Crops, steps: int = _STEPS) -> dict[str, Samples]:
    """The arrays of the network's file."""
    random = np.random.default_rng(0)
    matrices = {**_LAYERS, "projection": (_UNITS, _DIMENSIONS)}
    start = {name: random.normal(0, shape[0] ** -0.5, shape) for name, shape in matrices.items()}
    start |= {f"{name}.bias": np.zeros(shape[1]) for name, shape in _LAYERS.items()}
    start["attention"] = np.zeros(_WIDTH)
    start["people"] = random.normal(0, 0.05, (crops.people, _DIMENSIONS))
    weights = jax.tree.map(jnp.float32, start)

    def rate(count: jax.Array) -> jax.Array:
        return _RATE * jnp.minimum((count + 1) / _WARM_UP, 1 - count / steps)

    muon = optax.chain(
        optax.trace(0.9, nesterov=True),
        optax.stateless_with_tree_map(lambda update, _: _orthogonal(update)),
        optax.add_decayed_weights(_DECAY),
        optax.scale_by_learning_rate(rate),
    )
    kinds = {name: "muon" if name in matrices else "adam" for name in weights}
    optimizer = optax.multi_transform({"muon": muon, "adam": optax.adam(rate)}, kinds)

    @partial(jax.jit, donate_argnums=(0, 1))
    def step(weights: Any, state: Any, *batch: Any) -> tuple[Any, Any, jax.Array]:
        loss, gradients = jax.value_and_grad(_loss)(weights, *batch)
        updates, state = optimizer.update(gradients, state, weights)
        return optax.apply_updates(weights, updates), state, loss

    state = optimizer.init(weights)
    for count in (progress := trange(steps, desc="Training", mininterval=10)):
        batch, margin = crops.batch(_BATCH), _MARGIN * min(3 * count / steps, 1.0)
        weights, state, loss = step(weights, state, batch.mel, batch.people, margin)
        progress.set_postfix(loss=float(loss), refresh=False)

    fitted = {name: np.array(array) for name, array in weights.items() if name != "people"}
    units = network.pooled(*network.frames(fitted, crops.batch(min(steps, 16 * _BATCH)).mel))
    fitted["center"] = units.mean(0)
    fitted["projection"] /= units.std(0)[:, None] + _LEAST_SPREAD
    return {name: array.astype(np.float16) for name, array in fitted.items()}


def _loss(weights: Any, mel: jax.Array, people: jax.Array, margin: float) -> jax.Array:
    units = network.pooled(*network.frames(weights, mel, jnp, _dot))
    spread = jnp.sqrt(units.var(0) + 1e-12)  # The root has no gradient at zero.
    prints = (units - units.mean(0)) / (spread + _LEAST_SPREAD) @ weights["projection"]
    cosines = (
        _dot(network.normalised(prints), network.normalised(weights["people"]).T) / _DIMENSIONS
    )
    logits = _SCALE * (cosines - margin * jax.nn.one_hot(people, cosines.shape[1]))
    return optax.softmax_cross_entropy_with_integer_labels(logits, people).mean()


@jax.custom_vjp
def _dot(left: jax.Array, right: jax.Array) -> jax.Array:
    """A matrix product in bfloat16, as are those of its gradient. That halves their time."""
    return jnp.dot(jnp.bfloat16(left), jnp.bfloat16(right), preferred_element_type=jnp.float32)


_dot.defvjp(
    lambda left, right: (_dot(left, right), (jnp.bfloat16(left), jnp.bfloat16(right))),
    lambda inputs, gradient: (_dot(gradient, inputs[1].T), _dot(inputs[0].T, gradient)),
)


def _orthogonal(update: Any) -> Any:
    """Muon's step (Jordan and others, 2024). Optax has it too, but not with the faster product."""
    tall, (first, third, fifth) = update.shape[0] > update.shape[1], _NEWTON_SCHULZ
    rows = (update.T if tall else update) / (jnp.linalg.norm(update) + 1e-7)
    for _ in range(5):
        gram = _dot(rows, rows.T)
        rows = first * rows + _dot(third * gram + fifth * _dot(gram, gram), rows)
    return rows.T if tall else rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    folder = parser.parse_args().corpora
    examples = voice_material.examples(folder, voice_material.TRAINING)
    save_file(trained(Crops(examples, voice_material.Surroundings(folder))), network.WEIGHTS_FILE)


if __name__ == "__main__":
    main()
