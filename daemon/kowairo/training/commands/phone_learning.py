"""Training the phone network by connectionist temporal classification (Graves and others, 2006)."""

from collections.abc import Iterator, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
import optax

from kowairo.commands.phone_network import PHONES, REACHES, logits
from kowairo.training.commands.phone_speech import STEPS, Encoded
from kowairo.training.epochs import after_epochs

_WIDTH, _HIDDEN = 160, 256
_BATCH_FRAMES = 2048
_ROWS = {128: 24, 256: 12, 512: 6}
"""For a batch's longest utterance in frames, how many it may hold. JAX compiles each shape."""
_GAP = sum(REACHES)
"""Utterances are laid end to end, this many frames apart."""
_DROPPED, _SHIFT = 0.15, 0.15
"""Each utterance loses this share of its dimensions, and the others are off by this much."""

Weights = dict[str, Any]


def untrained(examples: Sequence[Encoded]) -> Weights:
    """Random weights, with the mean and the deviation of the examples' frames."""
    frames = np.concatenate([frames for frames, _ in examples[::20]]) / np.float32(STEPS)
    shapes = {"input": (frames.shape[1], _WIDTH), "output": (_WIDTH, len(PHONES))}
    weights = {"mean": frames.mean(0), "deviation": frames.std(0) + 0.05}
    weights["output_bias"] = np.zeros(len(PHONES))
    for layer in range(len(REACHES)):
        shapes |= {f"widen_{layer}": (3 * _WIDTH, _HIDDEN), f"narrow_{layer}": (_HIDDEN, _WIDTH)}
        weights[f"widen_{layer}_bias"] = np.zeros(_HIDDEN)
    random = np.random.default_rng(0)
    weights |= {name: random.normal(0, (3 * s[0]) ** -0.5, s) for name, s in shapes.items()}
    return {name: array.astype(np.float32) for name, array in weights.items()}


def trained(start: Weights, examples: Sequence[Encoded], epochs: int, rate: float) -> Weights:
    """The weights after so many passes over the examples, with `rate` as the peak learning rate."""
    random = np.random.default_rng(epochs)
    plans = [_batches(examples, random) for _ in range(epochs)]
    steps = sum(map(len, plans))
    schedule = optax.warmup_cosine_decay_schedule(0, rate, steps // 20, steps)
    fixed = {name: start[name] for name in ("mean", "deviation")}
    weights = {name: array for name, array in start.items() if name not in fixed}

    def loss(weights: Weights, frames: Any, places: Any, *targets: Any) -> Any:
        scores = logits(weights | {"mean": 0, "deviation": 1}, frames, jnp, _in_bfloat16)[places]
        return optax.ctc_loss(scores, *targets).sum() / (1 - targets[-1]).sum()

    passes = ((_arrays(batch, fixed, random) for batch in plan) for plan in plans)
    weights = after_epochs(weights, loss, passes, schedule)
    return {name: np.asarray(array) for name, array in (weights | fixed).items()}


def _in_bfloat16(activations: Any, matrix: Any) -> Any:
    halved = (array.astype(jnp.bfloat16) for array in (activations, matrix))
    return jnp.matmul(*halved, preferred_element_type=jnp.float32)


def _batches(examples: Sequence[Encoded], random: np.random.Generator) -> list[list[Encoded]]:
    """The examples in a new order, with those of about one length together."""
    batches: list[list[Encoded]] = []
    for shorter, longest in zip((0, *_ROWS), _ROWS, strict=False):
        own = [x for x in examples if max(shorter, 2 * len(x[1])) < len(x[0]) <= longest and x[1]]
        batches += _filled([own[n] for n in random.permutation(len(own))], _ROWS[longest])
    return [batches[n] for n in random.permutation(len(batches))]


def _filled(examples: list[Encoded], rows: int) -> Iterator[list[Encoded]]:
    batch, used = list[Encoded](), 0
    for example in examples:
        if len(batch) == rows or used + len(example[0]) > _BATCH_FRAMES:
            yield batch
            batch, used = [], 0
        batch.append(example)
        used += len(example[0]) + _GAP


def _arrays(batch: list[Encoded], fixed: Weights, random: np.random.Generator) -> tuple[Any, ...]:
    """The frames end to end, where each utterance's are, and what `optax.ctc_loss` takes."""
    longest = next(length for length in _ROWS if length >= max(len(x) for x, _ in batch))
    rows, size = _ROWS[longest], len(fixed["mean"])
    frames = np.zeros((_BATCH_FRAMES, size), np.float32)
    places, labels = np.zeros((rows, longest), np.int32), np.zeros((rows, longest // 2), np.int32)
    past_frames, past_labels, start = np.ones(places.shape), np.ones(labels.shape), 0
    for row, (own, sound) in enumerate(batch):
        kept = (random.random(size) > _DROPPED) / (1 - _DROPPED)
        shift = random.normal(0, _SHIFT, size) - fixed["mean"] / fixed["deviation"]
        laid = frames[start : start + len(own)]
        np.multiply(own, np.float32(kept / fixed["deviation"] / STEPS), out=laid)
        laid += np.float32(shift * kept)
        phones = [PHONES.index(phone) for phone in sound if phone in PHONES]
        places[row, : len(own)], labels[row, : len(phones)] = start + np.arange(len(own)), phones
        past_frames[row, : len(own)] = past_labels[row, : len(phones)] = 0
        start += len(own) + _GAP
    return frames, places, past_frames, labels, past_labels
