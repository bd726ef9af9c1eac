"""Fitting the estimators with scikit-learn."""

import logging
import os
from collections import Counter
from dataclasses import replace

import numpy as np
from msgspec import structs
from sklearn.linear_model import Ridge
from sklearn.svm import SVR

from kowairo.emotion.estimator import Estimator, Space, error_terms, rbf
from kowairo.emotion.features import PROSODY_SIZE
from kowairo.emotion.model import Description, Fitting, Model
from kowairo.errors import KowairoError
from kowairo.interfaces import Samples
from kowairo.prosody.groups import Combination
from kowairo.training.corpora.categories import PLACES
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.emotion.labelling import fit_classifier
from kowairo.training.emotion.networks import Ensemble, fit_networks
from kowairo.training.emotion.solver import svr_estimates
from kowairo.training.emotion.space import learned_basis, standard_space
from kowairo.training.evaluation.folds import inner_folds
from kowairo.training.evaluation.metrics import distances

log = logging.getLogger(__name__)

_FEWEST = 4
_KERNEL_BYTES = 12  # an entry: ours in single precision, and libsvm's copy in double
_USUAL_PERCENTILE = 99
_INNER_FOLDS = 3
_AMPLE = 2000  # utterances; on fewer, the networks count for less
_CATEGORY_WEIGHT = 0.5  # of a category's indicator, beside targets from -1 to 1


def check_size(count: int, kernels: int = 1) -> None:
    """Refuse a corpus whose kernel matrices would not fit in this machine's memory."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if count > (most := int((0.8 * memory / _KERNEL_BYTES / kernels) ** 0.5)):
        raise KowairoError(
            f"{count} utterances need more memory than this machine has, which is enough for "
            f"{most}; choose fewer with --where, or lower --jobs"
        )


def feasible(description: Description, data: Dataset) -> Description:
    """`description`, without the parts that `data` cannot teach.

    The reference voice needs text, and the classifier needs categories. Without a classifier,
    the label is the region in which the estimate lies.
    """
    if np.isin(data.column("emotion"), list(PLACES)).mean() < 0.5:
        fitting = structs.replace(description.fitting, labelling=None)
        description = structs.replace(description, fitting=fitting)
    if data.measured("normalized").mean() >= 0.5:
        return description
    log.warning("most utterances have no text that a voice can read, so nothing is normalised")
    features = structs.replace(description.features, voices={}, combination={})
    return structs.replace(description, features=features)


def fit_model(
    data: Dataset, description: Description, speech: Samples | None = None, plain: bool = True
) -> Model:
    """A model fitted to all of `data`.

    Without `plain`, it can estimate only utterances that have a reference, and is fitted sooner.
    """
    _check_enough(len(data))
    fitting, combination = description.fitting, description.features.combination
    ensemble = fit_networks(data, fitting.networks)
    with_reference = _estimator(data, fitting, combination, ensemble)
    without = _estimator(data, fitting, {}, ensemble) if plain and combination else with_reference
    classifier = None
    if labelling := fitting.labelling:
        usual = np.percentile(without.space.novelty(data.inputs({})), _USUAL_PERCENTILE)
        classifier = fit_classifier(data, labelling, float(np.float32(usual)))
    counts = Counter(example.corpus for example in data.examples if example.change is None)
    return Model(
        structs.replace(description, data=dict(counts)),
        with_reference,
        without,
        ensemble.networks,
        classifier,
        speech,
        np.unique(data.measured("fingerprint")),
    )


def _estimator(
    data: Dataset, fitting: Fitting, combination: Combination, ensemble: Ensemble
) -> Estimator:
    """Fitted to the rows that have a reference or, with no `combination`, to all rows."""
    rows = np.array([example.for_svrs for example in data.examples])
    if combination:
        rows &= data.measured("normalized")
    _check_enough(rows.sum())
    data, followed = data.subset(rows), ensemble.held_out[rows]
    inputs = data.inputs(combination)
    svrs, held_out = _svrs(data, inputs, fitting)

    gain, offset = np.array(fitting.calibration or [(1, 0)] * held_out.shape[1], "f4").T
    trust = min(1, len(data) / _AMPLE) if fitting.networks else 0
    share = np.array(fitting.network_share, "f4") * np.float32(trust)
    held_out = (held_out + share * (followed - held_out)) * gain + offset
    terms = error_terms(held_out, svrs.space.standard(inputs))[:, 1:]
    errors = Ridge().fit(terms, distances(held_out, data.targets), data.weights)
    return replace(
        svrs,
        coefficients=svrs.coefficients * (1 - share) * gain,
        intercepts=svrs.intercepts * (1 - share) * gain + offset,
        error_weights=np.append(errors.intercept_, errors.coef_).astype(np.float32),
        network_gains=share * gain if fitting.networks else None,
    )


def _check_enough(count: int) -> None:
    if count < _FEWEST:
        raise KowairoError(f"only {count} utterances are left to train on; add more")


def _svrs(data: Dataset, inputs: Samples, fitting: Fitting) -> tuple[Estimator, Samples]:
    """An SVR for each axis, as yet without errors, and each row's estimate when held out."""
    weights = data.weights
    targets, mean, deviation = standardized(data.targets)
    space = _space(inputs, data, weights, fitting)

    # Support vectors are stored as bytes. Rounding before the fit keeps the stored SVRs exact.
    points = space.place(inputs)
    step = np.float32(max(np.abs(points).max(), 1e-6) / 127)
    rounded = np.round(points / step).astype(np.int8)
    points = rounded * step
    gamma = kernel_width(points, fitting)
    gram = rbf(points, points, gamma)
    held_out = _held_out(gram, targets, weights, data, fitting) * deviation + mean

    exact = gram.astype(np.float64)
    coefficients, intercepts = np.zeros_like(targets), np.zeros_like(mean)
    for axis, column in enumerate(targets.T):
        svr = SVR(kernel="precomputed", C=fitting.c, epsilon=fitting.epsilon, cache_size=500)
        svr.fit(exact, column, weights)
        coefficients[svr.support_, axis], intercepts[axis] = svr.dual_coef_[0], svr.intercept_[0]
    used = coefficients.any(1)
    scaled = coefficients[used] * deviation, intercepts * deviation + mean
    unknown = np.empty(0, np.float32)
    return Estimator(space, rounded[used], float(step), gamma, *scaled, unknown), held_out


def standardized(targets: Samples) -> tuple[Samples, Samples, Samples]:
    """The targets at mean 0 and deviation 1, then their mean and deviation."""
    mean, deviation = targets.mean(0), np.maximum(targets.std(0), np.float32(1e-3))
    return (targets - mean) / deviation, mean, deviation


def kernel_width(points: Samples, fitting: Fitting) -> float:
    """The RBF kernel's gamma for these points."""
    return float(np.float32(fitting.gamma / max(points.var(0).sum(), 1e-6)))


def _space(inputs: Samples, data: Dataset, weights: Samples, fitting: Fitting) -> Space:
    space = standard_space(inputs)
    if fitting.dimensions is None:
        return space
    emphasis = np.ones(inputs.shape[1], np.float32)
    emphasis[:PROSODY_SIZE] = fitting.prosody_weight
    # Fear and anger lie close on the plane but sound unlike, so categories guide the basis too.
    emotions = data.column("emotion")
    categories = [_CATEGORY_WEIGHT * (emotions == name) for name in PLACES if name in emotions]
    guides = np.column_stack([data.targets, *categories]).astype(np.float32)
    basis = learned_basis(
        space.place(inputs) * emphasis, guides, weights, fitting.dimensions, fitting.focus
    )
    stored = (basis * emphasis[:, None]).astype(np.float16)
    return replace(space, basis=stored.astype(np.float32))


def _held_out(
    gram: Samples, targets: Samples, weights: Samples, data: Dataset, fitting: Fitting
) -> Samples:
    """Each row's estimate by SVRs that did not hear its speaker (or, of too few, that row)."""
    folds = inner_folds(data.speakers, _INNER_FOLDS)
    costs = (folds != np.arange(_INNER_FOLDS)[:, None]) * weights * np.float32(fitting.c)
    return svr_estimates(gram, targets, costs, fitting.epsilon)[folds, np.arange(len(data))]
