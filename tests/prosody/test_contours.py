import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.prosody.contours import contours
from kowairo.prosody.functionals import functionals
from kowairo.prosody.groups import NAMES
from kowairo.prosody.spectrum import deltas
from support.speech import hush, say

TIME = np.arange(8000) / 16000


def middle(samples):
    return dict(zip(NAMES, np.median(contours(samples), axis=0), strict=True))


@given(st.floats(70, 450), st.sampled_from([0.001, 0.3]))
def test_finds_the_pitch_of_a_voice_like_tone_at_any_level(hertz, level):
    tone = level * sum(np.sin(2 * np.pi * hertz * k * TIME) / k for k in range(1, 9))
    assert middle(tone)["pitch"] == pytest.approx(hertz, rel=0.02)


def test_a_sine_has_the_energy_and_crossings_that_theory_gives():
    omega = 2 * np.pi * 1010 / 16000
    values = middle(0.5 * np.sin(omega * np.arange(8000)))
    emphasis, window = abs(1 - 0.97 * np.exp(-1j * omega)), np.sqrt(np.mean(np.hamming(400) ** 2))
    assert values["energy"] == pytest.approx(0.5 / np.sqrt(2) * emphasis * window, rel=0.01)
    assert values["zcr"] == pytest.approx(2 * 1010 / 16000, rel=0.02)
    assert values["voicing"] > 0.8


def test_noise_is_unvoiced():
    values = middle(100 * hush(1))
    assert values["pitch"] == 0
    assert values["voicing"] < 0.35


def test_only_energy_follows_the_gain():
    speech = say("こんにちは")[4000:12000] + hush(0.5)
    quiet, loud = contours(speech), contours(2 * speech)
    np.testing.assert_allclose(loud[:, 0], 2 * quiet[:, 0], rtol=1e-4)
    np.testing.assert_allclose(loud[:, 2:16], quiet[:, 2:16], atol=0.01)
    np.testing.assert_allclose(loud[:, 1], quiet[:, 1], atol=0.03)  # counted on 16-bit samples


def test_the_delta_of_a_ramp_is_its_slope():
    assert deltas(3 * np.arange(9.0)[:, None])[2:-2].ravel().tolist() == [3] * 5


@given(st.integers(0, 2000), st.sampled_from([0, 1e-30, 1]))
def test_any_input_gives_384_finite_values(length, level):
    values = functionals(contours(level * np.random.default_rng(length).uniform(-1, 1, length)))
    assert values.size == 384
    assert np.isfinite(values).all()


@pytest.mark.parametrize("frames_at_once", [1, 7, 10_000])
def test_contours_do_not_depend_on_how_many_frames_are_measured_at_once(
    frames_at_once, monkeypatch
):
    speech = np.tile(say("今日は天気がいいですね"), 2)
    usual = contours(speech)
    monkeypatch.setattr("kowairo.prosody.contours._FRAMES_AT_ONCE", frames_at_once)
    np.testing.assert_allclose(contours(speech), usual, atol=1e-3)
