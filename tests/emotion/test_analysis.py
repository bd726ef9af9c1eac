import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kowairo.config import Settings
from kowairo.emotion.analysis import EmotionAnalyzer
from kowairo.emotion.embedding import EmbeddingExtractor
from kowairo.emotion.results import Baseline
from kowairo.interfaces import RATE
from kowairo.training.corpora.degradation import resized
from kowairo.training.corpora.rooms import with_noise
from kowairo_plugins.openjtalk.synthesizer import OpenJTalk
from support.speech import hush, say

TEXT = "明日の会議は三時から始まります。"


@pytest.fixture(scope="module")
def stage():
    return EmotionAnalyzer(Settings())


@pytest.fixture(scope="module")
def paper():
    return EmotionAnalyzer(Settings(model="paper"))


@cache
def extractor(model="default"):
    return EmbeddingExtractor(Settings(model=model))


def emotion(stage, samples, text=TEXT, neutral=None, model="default"):
    embedding = extractor(model).embed(samples)
    return stage.estimate(stage.observe(samples), embedding, text, "", Baseline(neutral=neutral))


def test_a_neutral_voice_is_neutral_at_any_gain(stage):
    loud, quiet = emotion(stage, say(TEXT)), emotion(stage, say(TEXT) / 10)
    assert (loud.label, loud.normalized) == ("neutral", True)
    assert (quiet.valence, quiet.arousal) == pytest.approx((loud.valence, loud.arousal), abs=0.02)


@pytest.mark.parametrize("text", ["", "。、", "あ" * 5000])
def test_without_a_usable_text_the_plain_estimator_answers(stage, text):
    result = emotion(stage, say(TEXT), text)
    assert not result.normalized
    assert result == emotion(stage, say(TEXT), "")


def test_a_failing_voice_costs_only_the_normalisation(stage, monkeypatch, caplog):
    speech = say(TEXT)
    stage.prefetch("止まって")
    assert emotion(stage, speech, "最近の文").normalized

    def fail(self, text, speed):
        raise RuntimeError(text)

    monkeypatch.setattr(OpenJTalk, "synthesize", fail)
    assert not emotion(stage, speech, "秘密の話").normalized
    assert "秘密" not in caplog.text
    assert emotion(stage, speech, "止まって").normalized
    assert emotion(stage, speech, "最近の文").normalized
    monkeypatch.undo()
    assert emotion(stage, speech, "秘密の話").normalized


def test_a_language_without_a_voice_is_announced():
    stage = EmotionAnalyzer(Settings(language="zzz", model="paper"))
    assert "zzz" in stage.notices[0]
    assert not emotion(stage, say(TEXT), "hello", model="paper").normalized


def test_quality_falls_on_short_noisy_and_clipped_speech(stage):
    speech = say(TEXT)
    usual = stage.observe(speech).quality
    spoiled = (speech[4000:8000], with_noise(speech, hush(5), 0), np.clip(speech * 30, -1, 1))
    for samples in spoiled:
        assert stage.observe(samples).quality < 0.8 * usual


def test_only_speech_has_an_emotion(stage):
    hum = np.sin(np.arange(2 * RATE, dtype=np.float32) * 0.05) / 10 + hush(2)
    for samples in (np.zeros(RATE, np.float32), hush(2) * 100, hum):
        assert not extractor().embed(samples).speech
    for samples in (say("うん"), say("えっ"), say("止まって"), say("stop", "en")):
        assert extractor().embed(samples).speech


def test_a_baseline_makes_the_speakers_own_calm_voice_the_zero(stage):
    def bright(text):
        return resized(say(text), 0, (0.72, 0.72))

    others = ("今日は天気がいいですね。", "駅までの道を教えてください。", "お茶を一杯ください。")
    baseline = Baseline(np.mean([extractor().embed(bright(text)).mean for text in others], 0), 3)
    heard = stage.observe(bright(TEXT)), extractor().embed(bright(TEXT)), TEXT
    stranger, known = stage.estimate(*heard), stage.estimate(*heard, baseline=baseline)
    assert (stranger.personal, known.personal, known.label) == (False, True, "neutral")
    assert known.probabilities["neutral"] > stranger.probabilities["neutral"] + 0.1
    assert abs(known.arousal) < abs(stranger.arousal)
    assert sum(known.probabilities.values()) == pytest.approx(1, abs=1e-3)


def test_a_neutral_point_moves_papers_zero_towards_itself(paper):
    usual, enrolled = (
        emotion(paper, say(TEXT), neutral=point, model="paper") for point in (None, (-0.2, 0.2))
    )
    assert 0 < enrolled.valence - usual.valence <= 0.201
    assert 0 < usual.arousal - enrolled.arousal <= 0.201


def test_the_explanation_is_of_the_same_estimate(stage):
    steps = stage.explain(stage.observe(say(TEXT)), extractor().embed(say(TEXT)), TEXT)
    assert steps.emotion == emotion(stage, say(TEXT))
    last = [len(steps.contours) - 1, len(steps.alignment.reference) - 1]
    assert steps.alignment.path[-1].tolist() == last
    assert not np.array_equal(steps.normalized, steps.contours)


@settings(max_examples=20)
@given(st.integers(0, 3000), st.sampled_from([0, 1e-9, 1, 1e4]), st.floats(-1, 1))
def test_any_samples_give_an_estimate_in_range(stage, length, gain, offset):
    result = emotion(stage, hush(1)[:length] * np.float32(gain) + np.float32(offset), "はい")
    assert max(abs(result.valence), abs(result.arousal), abs(2 * result.confidence - 1)) <= 1


def test_paper_needs_neither_whisper_nor_the_training_libraries(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    script = """
import sys, numpy
from kowairo.config import Settings
from kowairo.emotion.embedding import EmbeddingExtractor
settings, samples = Settings(model="paper", language="en"), numpy.ones(8000, "f4")
embedding = EmbeddingExtractor(settings).embed(samples)
assert "numba" not in sys.modules
from kowairo.emotion.analysis import EmotionAnalyzer
stage = EmotionAnalyzer(settings)
assert stage.estimate(stage.observe(samples), embedding, "hello").normalized
assert not {"ctranslate2", "sklearn", "joblib", "matplotlib", "scipy.linalg"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
