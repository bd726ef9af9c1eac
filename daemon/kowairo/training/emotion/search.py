"""The experiment of Suzuki et al., section IV: every way to normalise the five feature groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kowairo.emotion.estimator import rbf
from kowairo.emotion.model import Fitting
from kowairo.errors import KowairoError
from kowairo.interfaces import Samples
from kowairo.prosody.groups import GROUPS, METHODS, Method
from kowairo.training.emotion.dataset import Dataset, combined
from kowairo.training.emotion.fitting import kernel_width, standardized
from kowairo.training.emotion.solver import svr_estimates
from kowairo.training.emotion.space import standard_space
from kowairo.training.evaluation.folds import Split, grouped, splits
from kowairo.training.evaluation.metrics import distances
from kowairo.training.parallel import spread

COMBINATIONS: list[dict[str, Method]] = [
    dict(zip(GROUPS, methods, strict=True)) for methods in product(METHODS, repeat=len(GROUPS))
]
"""All 243. The first is the baseline."""

_BLOCKS = 5


@dataclass(frozen=True)
class Outcome:
    estimates: Samples
    """Shape (combinations, utterances, axes), each from SVRs that did not see its fold."""
    nested: NDArray[np.int64] | None
    """For each utterance, the combination that was chosen without seeing its fold."""


def search(
    data: Dataset,
    fitting: Fitting,
    folds: NDArray[np.str_],
    texts: NDArray[np.str_] | None = None,
    nested: bool = True,
) -> Outcome:
    """Cross-validate every combination over `folds`, holding `texts` out too if they are given.

    For the nested choice the folds are dealt into blocks. Each block takes the combination that
    does best in a cross-validation over the other blocks alone.
    """
    outer = splits(folds, texts)
    blocks = grouped(folds, _BLOCKS)
    pairs = list(combinations(np.unique(blocks), 2)) if nested else []
    if len(pairs) == 1:
        raise KowairoError("the nested choice needs three folds or more; add --no-nested")
    inner = [Split(~np.isin(blocks, pair), np.isin(blocks, pair)) for pair in pairs]

    # As with libSVM's svm-scale, features are scaled once over the corpus, so folds share a kernel.
    versions = data.measured("prosody").transpose(1, 0, 2)
    prosody = np.stack([standard_space(values).place(values) for values in versions], 1)
    work = partial(_cross_validated, prosody, data.targets, fitting, outer, inner)
    estimates, errors = map(
        np.array, zip(*spread(work, COMBINATIONS, 3, "combinations"), strict=True)
    )
    if not nested:
        return Outcome(estimates, None)
    choices = np.empty(len(data), np.int64)
    for block in np.unique(blocks):
        # The SVRs that saw neither this block nor one other, scored on that other.
        scoring = [
            split.test & (blocks != block) & (block in pair)
            for split, pair in zip(inner, pairs, strict=True)
        ]
        choices[blocks == block] = errors[:, np.array(scoring)].sum(1).argmin()
    return Outcome(estimates, choices)


def _cross_validated(
    prosody: Samples,
    targets: Samples,
    fitting: Fitting,
    outer: Sequence[Split],
    inner: Sequence[Split],
    batch: Sequence[dict[str, Method]],
) -> list[tuple[Samples, Any]]:
    """For each combination: its held-out estimates, and each inner fit's error on every row."""
    standard, mean, deviation = standardized(targets)
    costs = np.array([split.train for split in (*outer, *inner)]) * np.float32(fitting.c)
    results = []
    for combination in batch:
        points = combined(prosody, combination)
        gram = rbf(points, points, kernel_width(points, fitting))
        fits = svr_estimates(gram, standard, costs, fitting.epsilon) * deviation + mean
        estimates = np.empty_like(targets)
        for fit, split in zip(fits, outer, strict=False):
            estimates[split.test] = fit[split.test]
        results.append((np.clip(estimates, -1, 1), distances(fits[len(outer) :], targets)))
    return results
