import numpy as np
import pytest
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st
from pyopenjtalk import DEFAULT_HTS_VOICE, extract_fullcontext
from pyopenjtalk.htsengine import HTSEngine

from kowairo.config import Settings
from kowairo.interfaces import FRAME, RATE
from kowairo_plugins.silero import Silero
from support.speech import hush, say

DETECTOR = Silero()


def probabilities(samples, size=10_000):
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    DETECTOR.reset()
    pieces = np.split(frames, range(size, len(frames), size))
    return np.concatenate([DETECTOR.probabilities(piece) for piece in pieces])


def speech_times(samples):
    """The seconds at which two frames in a row are speech, as an utterance needs."""
    speech = probabilities(samples) >= Settings().vad_threshold
    return np.flatnonzero(speech[1:] & speech[:-1]) * FRAME / RATE


def cry(text, semitones=13):
    voice = HTSEngine(DEFAULT_HTS_VOICE)
    voice.add_half_tone(semitones)
    samples = soxr.resample(voice.synthesize(extract_fullcontext(text)), 48_000, RATE)
    samples = np.pad(0.4 * samples / np.abs(samples).max(), RATE).astype(np.float32)
    return samples + hush(len(samples) / RATE)


def test_short_words_are_heard_after_minutes_of_steady_noise():
    samples = np.convolve(hush(120), np.ones(4, np.float32), "same") * 50
    assert not len(speech_times(samples))
    times = range(10, 120, 12)
    for time, word in zip(times, ["stop", "no", "left", "help", "go"] * 2, strict=True):
        spoken = say(word, "en")
        samples[time * RATE :][: len(spoken)] += spoken * 0.04 / spoken.std()
    heard = speech_times(samples)
    assert [time for time in times if not any((heard > time) & (heard < time + 1))] == []


@pytest.mark.parametrize("text", ["危ない", "助けて", "やめて", "誰か"])
def test_a_very_high_voice_is_heard(text):
    assert len(speech_times(cry(text))) >= 3


@pytest.mark.parametrize("hertz", [440, 700, 1000])
def test_a_beep_is_not_a_high_voice(hertz):
    time = np.arange(4 * RATE) / RATE
    beeps = 0.2 * np.sin(2 * np.pi * hertz * time) * (time % 1 > 0.5)
    assert not len(speech_times(beeps.astype(np.float32) + hush(4)))


@settings(max_examples=6)
@given(st.integers(1, 200))
def test_the_division_into_calls_makes_no_difference(size):
    samples = np.concatenate([hush(4), cry("危ない"), 30 * hush(4), say("はい")])
    np.testing.assert_allclose(probabilities(samples, size), probabilities(samples), atol=1e-4)
