import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE
from kowairo.models import store
from kowairo_plugins.whisper.blocks import MODEL, TAPS, SmallEmbedder
from kowairo_plugins.whisper.graphs import write_blocks
from kowairo_plugins.whisper.spectrogram import log_mel
from kowairo_plugins.whisper.weights import Weights
from support.speech import hush, say

WIDTH, HEADS = 128, 2


@pytest.fixture
def checkpoint(tmp_path, monkeypatch):
    """A narrow encoder with random weights, installed in place of the real one."""
    random, layers = np.random.default_rng(0), {"conv1": (WIDTH, 80, 3), "conv2": (WIDTH, WIDTH, 3)}
    for block in (f"layers.{number}" for number in range(max(TAPS))):
        layers |= {f"{block}.self_attn.{x}_proj": (WIDTH, WIDTH) for x in ("q", "k", "v", "out")}
        layers |= {f"{block}.{x}_layer_norm": (WIDTH,) for x in ("self_attn", "final")}
        layers |= {f"{block}.fc1": (4 * WIDTH, WIDTH), f"{block}.fc2": (WIDTH, 4 * WIDTH)}
    arrays = {"embed_positions.weight": random.normal(0, 0.5, (1500, WIDTH))}
    for name, shape in layers.items():
        arrays[f"{name}.weight"] = random.normal(0, np.prod(shape[1:]) ** -0.5, shape)
        arrays[f"{name}.bias"] = random.normal(0, 0.2, shape[0]) * ("k_proj" not in name)
    save_file({f"model.encoder.{k}": v.astype("f4") for k, v in arrays.items()}, tmp_path / "saved")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    store.folder(MODEL).mkdir(parents=True)
    write_blocks(Weights(tmp_path / "saved"), max(TAPS), store.folder(MODEL))
    return arrays


def standard(x):
    return (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)


def gelu(x):
    return x * (1 + erf(x / 2**0.5)) / 2


def exact(arrays, spectrogram):
    """The encoder as its paper gives it."""

    def layer(name, x):
        weight, bias = arrays[f"{name}.weight"], arrays[f"{name}.bias"]
        return (
            standard(x) * weight if weight.ndim == 1 else x @ weight.reshape(len(bias), -1).T
        ) + bias

    x, kept = spectrogram.T, []
    for name, stride in (("conv1", 1), ("conv2", 2)):
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(x, ((1, 1), (0, 0))), 3, 0)
        x = gelu(layer(name, windows[::stride].reshape(-1, 3 * x.shape[1])))
    x = x + arrays["embed_positions.weight"][: len(x)]
    for block in (f"layers.{number}" for number in range(max(TAPS))):
        normal = layer(f"{block}.self_attn_layer_norm", x)
        parts = [np.hsplit(layer(f"{block}.self_attn.{p}_proj", normal), HEADS) for p in "qkv"]
        heard = [softmax(q @ k.T / 8, axis=1) @ v for q, k, v in zip(*parts, strict=True)]
        x = x + layer(f"{block}.self_attn.out_proj", np.hstack(heard))
        hidden = gelu(layer(f"{block}.fc1", layer(f"{block}.final_layer_norm", x)))
        x = x + layer(f"{block}.fc2", hidden)
        kept.append(standard(x))
    return np.hstack([kept[number - 1] for number in TAPS])


def test_the_graphs_compute_the_encoder_but_for_rounding(checkpoint):
    samples = say("こんにちは")
    expected = exact(checkpoint, log_mel(samples, len(samples)))
    error = SmallEmbedder(Settings()).embed(samples) - expected
    assert error.std() < 0.1 * expected.std(0).mean()


def test_a_damaged_graph_is_named(checkpoint):
    (store.folder(MODEL) / "2.onnx").write_bytes(b"cut short")
    with pytest.raises(KowairoError, match=rf"2\.onnx is damaged.*models pull {MODEL}"):
        SmallEmbedder(Settings())


def test_sound_past_thirty_seconds_is_embedded_whole():
    assert SmallEmbedder(Settings()).embed(hush(32)).shape == (32 * RATE // 320, 768 * len(TAPS))
