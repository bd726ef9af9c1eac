"""Training the keyword network by connectionist temporal classification."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from kowairo.commands.keyword_network import SPACINGS, network
from kowairo.interfaces import Samples
from kowairo.language.broad_phones import PHONES
from kowairo.training.epochs import after_epochs
from kowairo.training.turns.phone_examples import PhoneExample

_WIDTH = 224
_BATCH, _DROPOUT, _RATE = 8, 0.15, 2.5e-3
_LENGTHS = (0, 112, 160, 224, 320, 448)
"""Clips are padded to one of these numbers of frames, so that JAX compiles few shapes."""
_FRAMES_A_PHONE = 2.5  # A text with more phones than this allows is not what was said.


def train_network(examples: Sequence[PhoneExample], epochs: int = 10) -> dict[str, Samples]:
    """The weights, in half precision."""
    random = np.random.default_rng(0)
    examples = [one for one in examples if 0 < len(one.phones) * _FRAMES_A_PHONE < len(one.frames)]
    mean = np.mean([one.frames.mean(0, dtype=np.float32) for one in examples], 0)
    weights = _initial(len(mean), random)
    steps = epochs * len(_batches(examples, random))
    schedule = optax.warmup_cosine_decay_schedule(0, _RATE, steps // 40, steps)

    def loss(weights: Any, frames: Any, rows: Any, labels: Any, kept: Any) -> Any:
        scores = jax.vmap(lambda x, k: network(weights | {"mean": mean}, x, jnp, k))(
            jnp.float32(frames), kept / (1 - _DROPOUT)
        )
        padding = jnp.arange(scores.shape[1]) >= rows[:, None]
        losses = optax.ctc_loss(scores, jnp.float32(padding), labels, jnp.float32(labels == 0))
        return losses.sum() / jnp.count_nonzero(labels)

    passes = (
        (_arrays(batch, length, random) for length, batch in _batches(examples, random))
        for _ in range(epochs)
    )
    weights = after_epochs(weights, loss, passes, schedule)
    return {name: np.asarray(x, np.float16) for name, x in (weights | {"mean": mean}).items()}


def _initial(inputs: int, random: np.random.Generator) -> dict[str, Any]:
    shapes = {"input": (inputs, _WIDTH // 2), "output": (_WIDTH, len(PHONES) + 1)}
    shapes |= {f"layer{n}": (3 * _WIDTH, _WIDTH) for n in range(len(SPACINGS))}
    weights = {name: random.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    weights |= {f"bias{n}": np.zeros(_WIDTH) for n in range(len(SPACINGS))}
    weights["output_bias"] = np.zeros(len(PHONES) + 1)
    return {name: jnp.float32(array) for name, array in weights.items()}


def _batches(
    examples: Sequence[PhoneExample], random: np.random.Generator
) -> list[tuple[int, list[PhoneExample]]]:
    batches = []
    for shorter, length in pairwise(_LENGTHS):
        order = (examples[n] for n in random.permutation(len(examples)))
        own = [one for one in order if shorter < len(one.frames) <= length]
        batches += [(length, own[n : n + _BATCH]) for n in range(0, len(own) - _BATCH + 1, _BATCH)]
    return [batches[n] for n in random.permutation(len(batches))]


def _arrays(
    batch: Sequence[PhoneExample], length: int, random: np.random.Generator
) -> Iterator[Any]:
    """The padded frames, the number of rows of each clip, the padded labels, and the dropout."""
    frames = np.zeros((len(batch), length, batch[0].frames.shape[1]), np.float16)
    labels = np.zeros((len(batch), round(length / _FRAMES_A_PHONE)), np.int32)
    for number, one in enumerate(batch):
        frames[number, : len(one.frames)] = one.frames
        labels[number, : len(one.phones)] = [PHONES.index(phone) + 1 for phone in one.phones]
    yield from (frames, np.array([len(one.frames) // 2 for one in batch]), labels)
    yield random.random((len(batch), len(SPACINGS), length // 2, _WIDTH), np.float32) > _DROPOUT
