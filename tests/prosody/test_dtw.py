import math
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.prosody.dtw import dtw

LENGTHS = st.integers(1, 40)


def by_recursion(first, second):
    """The textbook definition, in double precision."""

    @cache
    def best(i, j):
        if i < 0 or j < 0:
            return (0.0 if i == j else math.inf), ()
        cost, path = min(best(i - 1, j - 1), best(i - 1, j), best(i, j - 1))
        return cost + math.dist(first[i], second[j]), (*path, (i, j))

    return best(len(first) - 1, len(second) - 1)


@given(LENGTHS, LENGTHS, st.integers(1, 24), st.integers(0, 10**6))
def test_equals_an_independent_implementation(n, m, dimensions, seed):
    random = np.random.default_rng(seed)
    first, second = (random.normal(size=(k, dimensions)).astype(np.float32) for k in (n, m))
    path, cost = dtw(first, second)
    expected_cost, expected_path = by_recursion(first, second)
    assert cost == pytest.approx(expected_cost, rel=1e-5)
    assert list(map(tuple, path)) == list(expected_path)


def test_finds_a_known_stretch():
    first = np.arange(6.0)[:, None]
    path, cost = dtw(first, np.repeat(first, 2, axis=0))
    assert cost == 0
    assert path.tolist() == [[j // 2, j] for j in range(12)]


@pytest.mark.parametrize("shape", [(0, 3), (4, 2), (4,)])
def test_refuses_what_cannot_be_aligned(shape):
    with pytest.raises(ValueError, match="cannot align"):
        dtw(np.ones((4, 3)), np.ones(shape))
