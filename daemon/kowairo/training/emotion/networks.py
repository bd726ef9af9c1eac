"""Fitting the networks of `emotion.network` by gradient descent, in NumPy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from kowairo.emotion.network import Weights, forward, outputs, shapes
from kowairo.interfaces import Samples
from kowairo.training.corpora.categories import PLACES
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.evaluation.folds import inner_folds

_HIDDEN = 128
_BATCH = 32
_EPOCHS = 10
_FEWEST_STEPS = 150
_RATE, _DECAY = 2e-3, 0.2
_DROPPED = 0.4  # of the embedding's dimensions, for a whole utterance at a time
_SHORTEST = 0.5  # of an utterance, as it is cropped
_STEP = 0.05  # deviations: the standardised moments are held as bytes
_UNIT = 0.3  # of the targets, so that outputs are of the order of one
_CATEGORY_WEIGHT = 0.7


@dataclass(frozen=True)
class Ensemble:
    networks: tuple[Weights, ...]
    held_out: Samples
    """Each row's estimate by the network that did not hear its speaker."""


def fit_networks(data: Dataset, count: int) -> Ensemble:
    """`count` networks, each without another group of speakers."""
    if not count:
        return Ensemble((), np.zeros_like(data.targets))
    moments = [measurement.moments for measurement in data.measurements]
    sample = np.concatenate(moments[:: 1 + len(moments) // 2000], dtype=np.float32)
    center, scale = sample.mean(0), np.maximum(sample.std(0), np.float32(1e-2))
    coded = [
        np.clip((x - center) / (scale * _STEP), -127, 127).round().astype("i1") for x in moments
    ]
    targets, axes = data.targets, data.targets.shape[1]
    emotions = data.column("emotion")[:, None] == np.array(list(PLACES))
    weights = data.weights.astype(np.float64)
    folds = inner_folds(data.speakers, max(count, 2))
    networks, held_out = [], np.zeros_like(targets)
    for fold in range(count):
        found = _descend(coded, targets / _UNIT, emotions, weights * (folds != fold), fold)
        found["input"] /= scale[:, None]
        for name in ("input", "context"):  # as they are stored
            found[name] = found[name].astype(np.float16).astype(np.float32)
        found["input_bias"] -= center @ found["input"]
        for name in ("output", "output_bias"):
            found[name] = found[name][..., :axes] * np.float32(_UNIT)
        networks.append(found)
        if len(rows := np.flatnonzero(folds == fold)):
            held_out[rows] = outputs([found], [moments[row] for row in rows])
    return Ensemble(tuple(networks), held_out)


def _descend(
    coded: list[NDArray[np.int8]],
    targets: Samples,
    emotions: NDArray[np.bool_],
    weights: NDArray[np.float64],
    seed: int,
) -> dict[str, Samples]:
    """AdamW, at a rate that rises and then falls to nothing."""
    random, width = np.random.default_rng(seed), coded[0].shape[1]
    network = {
        name: (random.normal(0, (3 * shape[0]) ** -0.5, shape) * (len(shape) - 1)).astype("f4")
        for name, shape in shapes(width, _HIDDEN, targets.shape[1] + emotions.shape[1]).items()
    }
    means, squares = ({name: np.zeros_like(x) for name, x in network.items()} for _ in range(2))
    steps = max(_FEWEST_STEPS, round(_EPOCHS * weights.sum() / _BATCH))
    batches = random.choice(len(coded), (steps, _BATCH), p=weights / weights.sum())
    for step, rows in enumerate(batches, 1):
        pieces = [_distorted(coded[row], random) for row in rows]
        lengths = np.array(list(map(len, pieces)))
        _, slopes = gradients(
            network, np.concatenate(pieces), lengths, targets[rows], emotions[rows]
        )
        rate = _RATE * min(10 * step / steps, float(np.cos(np.pi / 2 * step / steps)) ** 2)
        for name, slope in slopes.items():
            means[name] += 0.1 * (slope - means[name])
            squares[name] += max(0.005, 1 / step) * (slope * slope - squares[name])
            network[name] *= 1 - rate * _DECAY
            network[name] -= rate * means[name] / (np.sqrt(squares[name]) + 1e-8)
    return network


def _distorted(coded: NDArray[np.int8], random: np.random.Generator) -> Samples:
    length = max(1, round(len(coded) * random.uniform(_SHORTEST, 1)))
    start = random.integers(len(coded) - length + 1)
    kept = random.random(coded.shape[1], np.float32) > _DROPPED
    return coded[start : start + length] * (kept * np.float32(_STEP / (1 - _DROPPED)))


def gradients(
    network: Weights,
    moments: Samples,
    lengths: NDArray[np.int64],
    targets: Samples,
    emotions: NDArray[np.bool_],
) -> tuple[float, dict[str, Samples]]:
    """The loss of a batch, and its gradient by each of the network's arrays."""
    seen = forward(network, moments, lengths)
    loss, by_output = _loss(
        seen.pooled @ network["output"] + network["output_bias"], targets, emotions
    )
    by_pooled = np.repeat(by_output @ network["output"].T, lengths, 0) * seen.shares
    apart = seen.second - np.repeat(seen.pooled, lengths, 0)
    by_gate = (by_pooled * apart).sum(1, keepdims=True) * (1 - seen.gates)
    by_second = by_pooled + by_gate * network["gate"].T
    by_context = by_second * (seen.second > seen.first)
    before, here, after = np.hsplit(by_context @ network["context"].T, 3)
    starts = np.cumsum(lengths) - lengths
    before[starts], after[starts - 1] = 0, 0
    by_input = (by_second + here + np.roll(before, -1, 0) + np.roll(after, 1, 0)) * (seen.first > 0)
    found = {}
    for name, inputs, slopes in (
        ("input", moments, by_input),
        ("context", seen.around, by_context),
        ("gate", seen.second, by_gate),
        ("output", seen.pooled, by_output),
    ):
        found[name], found[f"{name}_bias"] = inputs.T @ slopes, slopes.sum(0)
    return loss, found


def _loss(found: Samples, targets: Samples, emotions: NDArray[np.bool_]) -> tuple[float, Samples]:
    """The distance, 1 - CCC of each axis, and the cross-entropy of the category if there is one.

    Fear and anger lie close on the plane but sound unlike, so naming them helps to place them.
    """
    estimates, logits = np.hsplit(found, [targets.shape[1]])
    errors = estimates - targets
    distances = np.sqrt((errors**2).sum(1, keepdims=True) + 0.03)
    spread = estimates.var(0) + targets.var(0) + errors.mean(0) ** 2 + 0.01
    discord = (errors**2).mean(0) / spread
    by_estimate = (
        errors / distances + 2 * (errors - discord * (estimates - targets.mean(0))) / spread
    )
    chances = softmax(logits, axis=1)
    by_logit = _CATEGORY_WEIGHT * (chances * emotions.any(1, keepdims=True) - emotions)
    surprise = -_CATEGORY_WEIGHT * np.log(chances[emotions] + 1e-30).sum()
    loss = (distances.sum() + surprise) / len(found) + discord.sum()
    return float(loss), np.hstack([by_estimate, by_logit]) / len(found)
