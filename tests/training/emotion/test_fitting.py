import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import SVR

from kowairo.emotion.estimator import rbf
from kowairo.emotion.model import Description, Fitting
from kowairo.emotion.storage import load_model, save_model
from kowairo.errors import KowairoError
from kowairo.prosody.groups import PAPER_BEST
from kowairo.training.emotion.fitting import check_size, fit_model
from kowairo.training.emotion.solver import svr_estimates
from kowairo.training.emotion.space import learned_basis


@pytest.mark.parametrize("fitting", [Fitting(), Fitting(c=3, epsilon=0.1, dimensions=16)])
def test_the_stored_svrs_agree_with_scikit_learn(paced, tmp_path, fitting):
    known = paced.speakers != "dan"
    save_model(fit_model(paced.subset(known), Description(fitting=fitting)), tmp_path / "model")
    estimator = load_model(str(tmp_path / "model")).normalized
    inputs = paced.inputs(PAPER_BEST)
    points = estimator.space.place(inputs)
    rounded = np.round(points[known] / estimator.step) * estimator.step
    for axis, targets in enumerate(paced.targets[known].T):
        unit = float(targets.std())
        svr = SVR(C=fitting.c * unit, epsilon=fitting.epsilon * unit, gamma=estimator.gamma)
        expected = svr.fit(rounded, targets).predict(points[~known])
        assert estimator.predict(inputs[~known])[:, axis] == pytest.approx(expected, abs=2e-3)


@settings(max_examples=25)
@given(st.integers(0, 1000), st.floats(1, 10), st.floats(0, 0.5), st.floats(0.02, 1))
def test_the_fold_solver_agrees_with_scikit_learn(seed, cost, epsilon, gamma):
    random = np.random.default_rng(seed)
    points = random.normal(size=(120, 6)).astype(np.float32)
    targets = np.sin(points[:, :2]) + random.normal(0.5, 0.3, (120, 2))
    train = random.random((3, 120)) < 0.7
    found = svr_estimates(rbf(points, points, gamma), targets, cost * train, epsilon)
    for rows, estimates in zip(train, found, strict=True):
        svr = SVR(C=cost, epsilon=epsilon, gamma=gamma).fit(points[rows], targets[rows, 1])
        assert np.abs(estimates[:, 1] - svr.predict(points)).mean() < 0.02


def test_the_basis_finds_the_direction_that_matters():
    points = np.random.default_rng(0).normal(size=(600, 12)).astype(np.float32)
    basis = learned_basis(points, np.abs(points[:, 7:8]), np.ones(600, np.float32), 2)
    assert abs(basis[7, 0]) > 0.95
    assert np.linalg.norm(basis[:, 1]) < 0.7


def test_too_much_and_too_little_are_refused(paced):
    with pytest.raises(KowairoError, match="memory"):
        check_size(5_000_000)
    with pytest.raises(KowairoError, match="add more"):
        fit_model(paced.subset(np.arange(len(paced)) < 2), Description())
