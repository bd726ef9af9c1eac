import numpy as np
import pytest
from faster_whisper.feature_extractor import FeatureExtractor
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE
from kowairo.models import store
from kowairo_plugins.whisper.blocks import BaseEmbedder, SmallEmbedder
from kowairo_plugins.whisper.convert import convert_early_blocks, write_live_encoder
from kowairo_plugins.whisper.embedder import TAPS, SharedEmbedder
from kowairo_plugins.whisper.encoder import Encoder, levelled
from kowairo_plugins.whisper.spectrogram import log_mel
from kowairo_plugins.whisper.weights import Weights
from support.speech import hush, say

WIDTH, HEADS = 128, 2
MODEL = "whisper-blocks"
ALONE = Settings(recognizer="vosk")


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
    save_file(
        {f"model.encoder.{k}": v.astype("f4") for k, v in arrays.items()},
        tmp_path / "model.safetensors",
    )
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    store.folder(MODEL).mkdir(parents=True)
    convert_early_blocks(tmp_path, store.folder(MODEL))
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
    error = SmallEmbedder(ALONE).embed(samples) - expected
    assert error.std() < 0.1 * expected.std(0).mean()


def test_a_live_silence_stands_in_for_the_whole_window(checkpoint, tmp_path):
    write_live_encoder(Weights(tmp_path / "model.safetensors"), tmp_path)
    samples = say("こんにちは")
    encoded = Encoder(tmp_path, threads=1, remembered_s=1).encode(samples)
    frames = np.hstack([encoded.frames(tap) for tap in TAPS])
    whole, short = (
        exact(checkpoint, log_mel(levelled(samples), length))[: len(frames)]
        for length in (30 * RATE, len(samples) + RATE // 3)
    )
    assert (frames - whole).std() < (short - whole).std() / 3
    assert np.exp(encoded.offsets).sum() == pytest.approx(1500, abs=8)


def test_a_damaged_graph_is_named(checkpoint):
    (store.folder(MODEL) / "2.onnx").write_bytes(b"cut short")
    with pytest.raises(KowairoError, match=rf"2\.onnx is damaged.*models pull {MODEL}"):
        SmallEmbedder(ALONE)


def test_a_folder_from_before_stored_silence_is_pulled_again(checkpoint):
    (store.folder(MODEL) / "silence.safetensors").unlink()
    with pytest.raises(store.NotInstalled):
        SharedEmbedder(ALONE)


@pytest.mark.parametrize(("embedder", "width"), [(BaseEmbedder, 1024), (SharedEmbedder, 2304)])
def test_sound_past_thirty_seconds_is_embedded_whole(embedder, width):
    assert embedder(Settings()).embed(hush(31)).shape == (31 * RATE // 320, width)


def test_the_embedding_is_the_same_without_the_whole_of_whisper_small():
    samples = say("こんにちは")
    whole, alone = (SharedEmbedder(s).embed(samples).mean(0) for s in (Settings(), ALONE))
    np.testing.assert_allclose(whole, alone, atol=0.02)


def test_the_embedding_ignores_level_and_offset():
    embedder, samples = (
        SharedEmbedder(Settings()),
        say("こんにちは") + hush(3)[: len(say("こんにちは"))],
    )
    plain, moved = (embedder.embed(x).mean(0) for x in (samples, samples / 30 + np.float32(0.01)))
    assert np.abs(plain - moved).mean() < 0.03 * np.abs(plain).mean()


def test_recognition_goes_on_from_the_embedder_s_pass(monkeypatch):
    from kowairo_plugins.whisper.recognizer import Whisper

    embedder, whisper, step, blocks = (
        SharedEmbedder(Settings()),
        Whisper(Settings()),
        Encoder.step,
        [],
    )
    monkeypatch.setattr(Encoder, "step", lambda *given: blocks.append(given[1]) or step(*given))
    embedder.embed(say("おはようございます"))
    assert blocks == list(range(1, 7))
    whisper.transcribe(say("おはようございます").copy())
    assert blocks == list(range(1, 13))


@pytest.mark.parametrize("bands", [80, 128])
def test_the_spectrogram_is_faster_whisper_s(bands):
    samples = say("こんにちは")
    expected = FeatureExtractor(bands)(np.pad(samples, (0, 64000 - len(samples))), padding=0)
    np.testing.assert_allclose(log_mel(samples, 64000, bands), expected, atol=2e-3)
