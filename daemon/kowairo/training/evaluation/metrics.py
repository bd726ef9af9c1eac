"""How good estimates are. Arrays have shape (utterances, axes)."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.floating[Any]]

_RESAMPLES = 1000


def distances(estimates: Values, targets: Values) -> Values:
    """Suzuki et al., equation 5, for each utterance."""
    return np.linalg.norm(estimates - targets, axis=-1)


def ccc(estimates: Values, targets: Values) -> Values:
    """Lin's concordance correlation coefficient for each axis; 0 where nothing varies."""
    first, second = estimates.mean(0), targets.mean(0)
    covariance = ((estimates - first) * (targets - second)).mean(0)
    spread = estimates.var(0) + targets.var(0) + (first - second) ** 2
    return 2 * covariance / np.maximum(spread, 1e-12)


def scores(estimates: Values, targets: Values, axes: Sequence[str]) -> dict[str, float]:
    """The mean distance, and each axis's CCC and mean absolute error."""
    by_axis = {"ccc": ccc(estimates, targets), "error": np.abs(estimates - targets).mean(0)}
    return {"distance": float(distances(estimates, targets).mean())} | {
        f"{name}_{axis}": float(value)
        for name, values in by_axis.items()
        for axis, value in zip(axes, values, strict=True)
    }


def intervals(
    figures: Callable[[NDArray[np.int64]], dict[str, float]], speakers: NDArray[np.str_]
) -> dict[str, list[float]]:
    """95% intervals of the `figures` of some rows, from drawing speakers with replacement.

    One speaker gives none.
    """
    rows = [np.flatnonzero(speakers == speaker) for speaker in np.unique(speakers)]
    if len(rows) < 2:
        return {}
    draws = np.random.default_rng(0).integers(len(rows), size=(_RESAMPLES, len(rows)))
    found = [figures(np.concatenate([rows[index] for index in draw])) for draw in draws]
    return {
        name: np.percentile([each[name] for each in found if name in each], [2.5, 97.5]).tolist()
        for name in dict.fromkeys(name for each in found for name in each)
    }


def thirds(errors: Values, confidences: Values) -> list[float]:
    """The mean error of the least, the middle and the most confident third."""
    ranked = errors[np.argsort(confidences, kind="stable")]
    return [float(part.mean()) for part in np.array_split(ranked, 3) if len(part)]


def improvement(baseline: Any, distance: Any) -> Any:
    """The paper's improvement rate, in per cent."""
    return 100 * (baseline - distance) / np.maximum(baseline, 1e-12)
