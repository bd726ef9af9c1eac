import numpy as np
import pytest
from safetensors.numpy import load_file

from kowairo.interfaces import load_plugin
from kowairo.speakers import network
from kowairo.training.speakers import voice_crops, voice_fusion, voice_material

jnp = pytest.importorskip("jax.numpy")
from kowairo.training.speakers import voice_network  # noqa: E402


def layout(arrays):
    return {name: (array.shape, array.dtype) for name, array in arrays.items()}


def test_training_and_the_daemon_compute_the_same_network():
    weights = {k: v.astype(np.float32) for k, v in load_file(network.WEIGHTS_FILE).items()}
    power = network.mel(np.random.default_rng(0).standard_normal(8000, np.float32))[None]
    trained = network.pooled(*network.frames(weights, jnp.array(power), jnp, jnp.matmul))
    assert network.pooled(*network.frames(weights, power)) == pytest.approx(
        np.array(trained), abs=0.02
    )


def test_a_short_training_gives_a_network_like_the_shipped_one(test_data, monkeypatch):
    monkeypatch.setattr(voice_crops, "_SYNTHETIC_NOISES", 3)
    monkeypatch.setattr(voice_crops, "_ROOMS", 5)
    folder = test_data / "corpora"
    examples = voice_material.examples(folder, {"crema-d": ["fold=2"]})[::100]
    crops = voice_crops.Crops(examples, voice_material.Surroundings(folder))
    weights = voice_network.trained(crops, steps=2)
    assert layout(weights) == layout(load_file(network.WEIGHTS_FILE))
    assert all(np.isfinite(array).all() for array in weights.values())


def test_a_small_fusion_is_like_the_shipped_one(test_data):
    folder = test_data / "corpora"
    training = voice_material.examples(folder, {"crema-d": ["fold=2"]})[::40]
    calibrating = voice_material.examples(folder, voice_material.CALIBRATION)[:22]
    fusion = voice_fusion.fitted_fusion(folder, training, calibrating)
    assert layout(fusion) == layout(load_file(load_plugin("voiceprinters", "whisper").fusion_file))
    assert fusion["calibration"][0] > fusion["calibration"][1]
