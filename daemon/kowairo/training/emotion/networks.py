"""Fitting the networks that follow an utterance in time, and those that label its mean."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.linalg

from kowairo.emotion.labels import WORDS, label
from kowairo.emotion.network import Weights, outputs
from kowairo.interfaces import Samples
from kowairo.training.corpora.categories import PLACES
from kowairo.training.emotion.batches import (
    Rows,
    balanced_weights,
    borrowers,
    draw_rows,
    draw_shifts,
)
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.emotion.descent import BATCH, Lessons, descend
from kowairo.training.evaluation.folds import inner_folds

_COMPONENTS = 384  # principal components of the embedding that the networks learn from
_PCA_ROWS = 6000
_CHUNK = 256  # utterances that are projected at a time
_INPUT_GAIN = 0.3
_FEWEST_STEPS = 150
_WINDOW = 14  # the most moments of an utterance in one step
_CROP = (0.5, 1.2)  # the share of an utterance that is kept; above 1, all of it
_FOLLOWING_EPOCHS, _LABELLING_EPOCHS = 3, 4
_FOLLOWING_NOISE, _LABELLING_NOISE = 1.0, 2.0  # deviations of the embedding, added to an utterance
_FOLLOWING_LABELS = 0.25  # what the label counts for in a network that gives only the axes
_SMOOTHING = 0.02


@dataclass(frozen=True)
class Ensemble:
    networks: tuple[Weights, ...]
    held_out: Samples
    """For each of the SVRs' rows, the estimate by the network that did not hear its speaker."""


class NetworkFitter:
    """Fits networks to `data`. They learn on principal components, and take whole embeddings."""

    def __init__(self, data: Dataset) -> None:
        self._data, self._means = data, data.measured("embedding")

    @cached_property
    def calm(self) -> Samples:
        """The mean embedding of calm speech, or of all speech if none is calm."""
        weights = balanced_weights(self._data) * [example.calm for example in self._data.examples]
        return np.average(self._means, 0, weights if weights.any() else None).astype(np.float32)

    def following(self, count: int) -> Ensemble:
        """`count` networks that estimate the axes, each without another group of speakers."""
        data, targets = self._data, self._data.targets
        if not count:
            return Ensemble((), np.zeros_like(targets))
        moments = [measurement.moments for measurement in data.measurements]
        projected = np.concatenate(
            [
                (np.concatenate(moments[start : start + _CHUNK]) - self.calm) @ self._basis
                for start in range(0, len(moments), _CHUNK)
            ]
        )
        for_svrs = np.array([example.for_svrs for example in data.examples])
        lengths, axes = np.array(list(map(len, moments))), targets.shape[1]
        folds = inner_folds(data.speakers, max(count, 2))
        # Fear and anger lie close on the plane but sound unlike, so naming them helps place them.
        categories = data.column("emotion")[:, None] == np.array(list(PLACES))
        networks, held_out = [], np.zeros_like(targets)
        for fold in range(count):
            random = np.random.default_rng(fold)
            rows = draw_rows(data.weights * (folds != fold), self._draws(_FOLLOWING_EPOCHS), random)
            noise = self._noise(len(rows), _FOLLOWING_NOISE, random)
            labels = categories[rows] * np.float32(_FOLLOWING_LABELS)
            lessons = Lessons(*_crops(lengths, rows, random), noise, targets[rows], labels)
            network = self._unprojected(descend(projected, lessons, random))
            networks.append(
                network | {name: network[name][..., :axes] for name in ("output", "output_bias")}
            )
            if len(own := np.flatnonzero((folds == fold) & for_svrs)):
                held_out[own] = outputs(networks[-1:], (moments[row] for row in own))
        return Ensemble(tuple(networks), held_out)

    def labelling(self, count: int) -> tuple[Weights, ...]:
        """`count` networks on the mean embedding, which give the axes and a score for each word.

        A network that saw the moments would know a corpus by its sentences, and call all other
        speech neutral. On the mean, `batches.draw_shifts` can hide the corpus.
        """
        data, means = self._data, (self._means - self.calm) @ self._basis
        words = [label(*PLACES.get(one.clip.emotion) or one.target or ()) for one in data.examples]
        labels = (np.array(words)[:, None] == WORDS) * (1 - _SMOOTHING) + _SMOOTHING / len(WORDS)
        weights, networks = balanced_weights(data), []
        for seed in range(count):
            random = np.random.default_rng(seed)
            rows = draw_rows(weights * borrowers(data), self._draws(_LABELLING_EPOCHS), random)
            shifts = draw_shifts(data, weights, means, rows, random)
            shifts += self._noise(len(rows), _LABELLING_NOISE, random)
            whole = rows[:, None], np.ones((len(rows), 1), np.float32)
            lessons = Lessons(*whole, shifts, data.targets[rows], labels[rows].astype(np.float32))
            networks.append(self._unprojected(descend(means, lessons, random)))
        return tuple(networks)

    @cached_property
    def _basis(self) -> Samples:
        """A matrix that standardises a centred embedding and keeps its main directions."""
        step = 1 + len(self._data) // _PCA_ROWS
        means = self._means[::step]
        middles = np.array(
            [m.moments[len(m.moments) // 2] for m in self._data.measurements[::step]]
        )
        both = np.vstack([means, means + (middles - means) / 3])  # moments vary in more ways
        scale = np.maximum(both.std(0), np.float32(1e-2))
        standard = (both - both.mean(0)) / scale
        vectors = scipy.linalg.eigh(standard.T @ standard, driver="evd")[1][:, -_COMPONENTS:]
        return vectors * _INPUT_GAIN / scale[:, None]

    def _draws(self, epochs: int) -> int:
        return BATCH * max(_FEWEST_STEPS, epochs * len(self._data) // BATCH)

    def _noise(self, count: int, deviation: float, random: np.random.Generator) -> Samples:
        noise = random.standard_normal((count, self._basis.shape[1]), np.float32)
        return noise * np.float32(deviation * _INPUT_GAIN)

    def _unprojected(self, network: dict[str, Samples]) -> dict[str, Samples]:
        """The same network for the embedding as it comes, rounded as it will be stored."""
        network["input"] = self._basis @ network["input"]
        for name in ("input", "context"):
            network[name] = network[name].astype(np.float16).astype(np.float32)
        network["input_bias"] -= self.calm @ network["input"]
        return network


def _crops(lengths: Rows, rows: Rows, random: np.random.Generator) -> tuple[Rows, Samples]:
    """For a random stretch of each utterance: its moments' numbers, and which are not padding."""
    kept = np.round(lengths[rows] * random.uniform(*_CROP, len(rows))).astype(int)
    kept = np.clip(kept, 1, np.minimum(lengths[rows], _WINDOW))
    first = (np.cumsum(lengths) - lengths)[rows] + random.integers(lengths[rows] - kept + 1)
    present = np.arange(_WINDOW) < kept[:, None]
    return first[:, None] + np.arange(_WINDOW) * present, present.astype(np.float32)
