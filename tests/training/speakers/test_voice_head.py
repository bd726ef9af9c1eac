import numpy as np
import pytest
from safetensors.numpy import load_file

from kowairo.interfaces import load_plugin
from kowairo.speakers.prints import VoicePrint, log_odds
from kowairo.training.speakers import discriminant, voice_head, voice_material


def people(count, seed):
    """Six clips each. Ten values tell the person, and ten much larger ones their microphone."""
    random = np.random.default_rng(seed)
    own = np.repeat(random.normal(size=(count, 10)), 6, axis=0)
    clips = np.hstack([own + random.normal(0, 0.5, own.shape), random.normal(0, 9, own.shape)])
    mixing = np.linalg.qr(np.random.default_rng(0).normal(size=(20, 20)))[0]
    return (clips @ mixing).astype(np.float32), np.repeat(np.arange(count), 6).astype(str)


def test_the_head_follows_strangers_through_microphones(monkeypatch):
    monkeypatch.setattr(discriminant, "_SHRINKAGE", 0.001)
    clips, speakers = people(200, 1)
    center, projection = discriminant.fit_head(
        clips, speakers, speakers.astype("U1"), np.ones(1200)
    )
    clips, speakers = people(30, 2)
    prints = [VoicePrint.of(row, 2.5) for row in (clips - center) @ projection]
    calibration = discriminant.calibrate(prints, speakers)
    assert calibration.same > 0.6 > 0.1 > abs(calibration.different)
    assert np.median([log_odds(*prints[n : n + 2], calibration) for n in range(0, 180, 6)]) > 2
    assert np.median([log_odds(*prints[n : n + 2], calibration) for n in range(5, 179, 6)]) < -2


def test_agitation_is_learned_within_each_person(monkeypatch):
    monkeypatch.setattr(discriminant, "_RIDGE", 1.0)
    clips, speakers = people(100, 3)
    agitated, shout = np.arange(600) % 2 == 0, np.linspace(-3, 3, 20)
    weights = discriminant.fit_agitation(clips + agitated[:, None] * shout, speakers, agitated)
    assert shout @ weights == pytest.approx(1, abs=0.1)


def test_a_small_training_gives_a_head_like_the_shipped_one(test_data):
    folder = test_data / "corpora"
    training = voice_material.examples(folder, {"crema-d": ["fold=2"]})[::40]
    calibrating = voice_material.examples(folder, voice_material.CALIBRATION)[:24:3]
    head = voice_head.fitted_head(folder, training, calibrating)
    shipped = load_file(load_plugin("voiceprinters", "whisper").head_file)
    assert {k: (v.shape, v.dtype) for k, v in head.items()} == {
        k: (v.shape, v.dtype) for k, v in shipped.items()
    }
    assert head["calibration"][0] > head["calibration"][1]
