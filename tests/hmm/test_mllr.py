import numpy as np
import pytest

from kowairo.hmm.clustering import cluster
from kowairo.hmm.mllr import Statistics, accumulate, map_means, mllr, transform
from support.acoustic import random_model

MODEL = random_model(("a", "a:", "N", "m", "n"), 16)  # two regression classes


def drawn(means, frames, seed=0):
    """The statistics of frames that the Gaussians would give if they had these means."""
    random = np.random.default_rng(seed)
    states = random.integers(len(means), size=frames).astype(np.int32)
    chosen = states, random.integers(means.shape[1], size=frames)
    values = random.normal(means[chosen], np.sqrt(MODEL.variances[chosen])).astype(np.float32)
    return accumulate(MODEL, MODEL.means, values, states)


def known(seed):
    random = np.random.default_rng(seed)
    return np.eye(25) + random.normal(0, 0.04, (25, 25)), random.normal(0, 0.7, 25)


@pytest.mark.parametrize("seed", range(3))
def test_a_known_transform_is_recovered(seed):
    matrix, bias = known(seed)
    found = transform(MODEL.means, MODEL.variances, drawn(MODEL.means @ matrix.T + bias, 60_000))
    assert found[:, 1:] == pytest.approx(matrix, abs=0.006)
    assert found[:, 0] == pytest.approx(bias, abs=0.03)


def test_each_regression_class_has_its_own_transform():
    moved = MODEL.means.copy()
    for rows, (matrix, bias) in ((slice(6), known(1)), (slice(6, None), known(2))):
        moved[rows] = moved[rows] @ matrix.T + bias
    assert np.abs(moved - MODEL.means).mean() > 0.7
    assert np.abs(mllr(MODEL, MODEL.means, drawn(moved, 60_000)) - moved).mean() < 0.05


def test_little_data_changes_little():
    nothing = Statistics.empty(MODEL)
    assert mllr(MODEL, MODEL.means, nothing) == pytest.approx(MODEL.means, abs=1e-3)
    assert map_means(MODEL.means, nothing) == pytest.approx(MODEL.means, abs=1e-5)
    changes = [
        np.mean(mllr(MODEL, MODEL.means, drawn(MODEL.means + 1, frames)) - MODEL.means)
        for frames in (5, 100, 10_000)
    ]
    assert 0 < changes[0] < 0.1 < changes[1] < 0.9 < changes[2] < 1.05


def test_map_weighs_the_prior_against_the_frames():
    counts = np.full_like(MODEL.weights, 15)
    seen = Statistics(counts, 15 * (MODEL.means + 4))
    shared = 4 * 240 / (240 + 30)  # the state's 16 Gaussians move together first
    expected = MODEL.means + (5 * shared + 15 * 4) / 20
    assert map_means(MODEL.means, seen) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_clustering_picks_its_own_count(count):
    random = np.random.default_rng(count)
    truth = np.repeat(range(count), 30 if count == 1 else 10)
    found = cluster(
        list(random.normal(0, 1, (count, 200))[truth] + random.normal(0, 1, (len(truth), 200)))
    )
    assert len(set(found)) == len(set(zip(truth, found, strict=True))) == count
