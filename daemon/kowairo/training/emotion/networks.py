"""Fitting the networks that follow an utterance in time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kowairo.emotion.network import Weights, outputs
from kowairo.interfaces import Samples
from kowairo.training.corpora.categories import PLACES
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.emotion.descent import BATCH, Batches, descend
from kowairo.training.emotion.space import principal_axes
from kowairo.training.evaluation.folds import inner_folds

Rows = NDArray[np.int64]

_COMPONENTS = 384  # principal components of the embedding that the networks learn from
_CHUNK = 256  # utterances that are projected at a time
_INPUT_GAIN = 0.3
_FEWEST_STEPS = 150
_WINDOW = 14  # the most moments of an utterance in one step
_CROP = (0.5, 1.2)  # the share of an utterance that is kept; above 1, all of it
_EPOCHS = 4
_NOISE = 1.0  # deviations of the embedding, added to an utterance


@dataclass(frozen=True)
class Ensemble:
    networks: tuple[Weights, ...]
    held_out: Samples
    """For each of the SVRs' rows, the estimate by the network that did not hear its speaker."""


def fit_networks(data: Dataset, count: int) -> Ensemble:
    """`count` networks that estimate the axes, each without another group of speakers.

    They learn on principal components, and take whole embeddings.
    """
    targets, moments = data.targets, [one.moments for one in data.measurements]
    if not count:
        return Ensemble((), np.zeros_like(targets))
    center, basis = _components(data.measured("embedding"), moments)
    projected = np.concatenate(
        [
            (np.concatenate(moments[start : start + _CHUNK]) - center) @ basis
            for start in range(0, len(moments), _CHUNK)
        ]
    )
    for_svrs = np.array([example.for_svrs for example in data.examples])
    lengths, folds = np.array(list(map(len, moments))), inner_folds(data.speakers, max(count, 2))
    # Fear and anger lie close on the plane but sound unlike, so naming them helps place them.
    categories = (data.column("emotion")[:, None] == np.array(list(PLACES))).astype(np.float32)
    draws = BATCH * max(_FEWEST_STEPS, _EPOCHS * len(data) // BATCH)
    networks, held_out = [], np.zeros_like(targets)
    for fold in range(count):
        random, chances = np.random.default_rng(fold), data.weights * (folds != fold)
        rows = random.choice(len(data), draws, p=chances / chances.sum(dtype=float))
        noise = random.standard_normal((draws, basis.shape[1]), np.float32) * _NOISE * _INPUT_GAIN
        batches = Batches(*_crops(lengths, rows, random), noise, targets[rows], categories[rows])
        networks.append(_unprojected(descend(projected, batches, random), center, basis))
        if len(own := np.flatnonzero((folds == fold) & for_svrs)):
            held_out[own] = outputs(networks[-1:], (moments[row] for row in own))
    return Ensemble(tuple(networks), held_out)


def _components(means: Samples, moments: list[Samples]) -> tuple[Samples, Samples]:
    """The embedding's centre, and the matrix that takes a centred moment to a network's input."""
    middles = np.array([each[len(each) // 2] for each in moments])
    both = np.vstack([means, means + (middles - means) / 3])  # moments vary in more ways
    return means.mean(0), principal_axes(both, _COMPONENTS, _INPUT_GAIN)


def _unprojected(network: dict[str, Samples], center: Samples, basis: Samples) -> Weights:
    """The same network for the embedding as it comes, rounded as it will be stored."""
    network["input"] = basis @ network["input"]
    for name in ("input", "context"):
        network[name] = network[name].astype(np.float16).astype(np.float32)
    network["input_bias"] -= center @ network["input"]
    return network


def _crops(lengths: Rows, rows: Rows, random: np.random.Generator) -> tuple[Rows, Samples]:
    """For a random stretch of each utterance: its moments' numbers, and which are not padding."""
    kept = np.round(lengths[rows] * random.uniform(*_CROP, len(rows))).astype(int)
    kept = np.clip(kept, 1, np.minimum(lengths[rows], _WINDOW))
    first = (np.cumsum(lengths) - lengths)[rows] + random.integers(lengths[rows] - kept + 1)
    present = np.arange(_WINDOW) < kept[:, None]
    return first[:, None] + np.arange(_WINDOW) * present, present.astype(np.float32)
