import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from kowairo.prosody.functionals import functionals


@given(st.integers(3, 300), st.integers(0, 10**6))
def test_agree_with_numpy_and_scipy(frames, seed):
    contour = np.random.default_rng(seed).gamma(2, size=frames)
    time = np.arange(frames)
    line = np.polyfit(time, contour, 1)
    expected = [contour.max(), contour.min(), np.ptp(contour), contour.argmax(), contour.argmin()]
    expected += [contour.mean(), *line, np.mean((contour - np.polyval(line, time)) ** 2)]
    expected += [contour.std(), stats.skew(contour), stats.kurtosis(contour, fisher=False)]
    np.testing.assert_allclose(functionals(contour[:, None])[0], expected, rtol=1e-6, atol=1e-9)


@given(st.integers(1, 50))
def test_a_constant_contour_has_no_shape(frames):
    result = functionals(np.full((frames, 1), 0.25))[0]
    assert result.tolist() == pytest.approx([0.25, 0.25, 0, 0, 0, 0.25, 0, 0.25, 0, 0, 0, 0])
