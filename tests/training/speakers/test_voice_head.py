import numpy as np
import pytest
from safetensors.numpy import load_file

from kowairo.interfaces import load_plugin
from kowairo.speakers.prints import unit
from kowairo.training.speakers import discriminant, voice_head, voice_material


def people(count, seed):
    """Six clips each. Ten values tell the person, and ten much larger ones their microphone."""
    random = np.random.default_rng(seed)
    own = np.repeat(random.normal(size=(count, 10)), 6, axis=0)
    clips = np.hstack([own + random.normal(0, 0.5, own.shape), random.normal(0, 9, own.shape)])
    mixing = np.linalg.qr(np.random.default_rng(0).normal(size=(20, 20)))[0]
    return (clips @ mixing).astype(np.float32), np.repeat(np.arange(count), 6).astype(str)


def test_the_head_follows_strangers_through_microphones():
    clips, speakers = people(200, 1)
    center, projection = discriminant.fit_head(
        clips, speakers, speakers.astype("U1"), np.ones(1200), 0.001
    )
    clips, speakers = people(30, 2)
    prints = unit((clips - center) @ projection)
    cosines, same = prints @ prints.T, speakers[:, None] == speakers
    assert cosines[same].mean() > 0.7 > 0.1 > abs(cosines[~same].mean())


def test_agitation_is_learned_within_each_person(monkeypatch):
    monkeypatch.setattr(discriminant, "_RIDGE", 1.0)
    clips, speakers = people(100, 3)
    agitated, shout = np.arange(600) % 2 == 0, np.linspace(-3, 3, 20)
    weights = discriminant.fit_agitation(clips + agitated[:, None] * shout, speakers, agitated)
    assert shout @ weights == pytest.approx(1, abs=0.1)


def test_a_small_training_gives_a_head_like_the_shipped_one(test_data):
    folder = test_data / "corpora"
    training = voice_material.examples(folder, {"crema-d": ["fold=2"]})[::80]
    head = voice_head.fitted_head(folder, training)
    shipped = load_file(load_plugin("voiceprinters", "whisper").head_file)
    assert {k: (v.shape, v.dtype) for k, v in head.items()} == {
        k: (v.shape, v.dtype) for k, v in shipped.items()
    }
