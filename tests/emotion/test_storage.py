import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from kowairo.config import Settings
from kowairo.emotion.analysis import EmotionAnalyzer
from kowairo.emotion.embedding import EmbeddingExtractor
from kowairo.emotion.storage import LARGEST, SHIPPED, load_model, locate, save_model
from kowairo.errors import KowairoError
from kowairo.training.emotion.shipped import DESIGNS
from support.speech import say


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_model_is_small_follows_its_recipe_and_saves_whole(name, tmp_path):
    assert locate(name).stat().st_size < 10e6
    model = load_model(name)
    assert model.description.features == DESIGNS[name].features
    assert model.description.fitting == DESIGNS[name].fitting
    assert (
        not {"nemo", "jvnv-sample", "korean-sample", "barista", "wake-words", "emospeech"}
        & model.description.data.keys()
    )
    save_model(model, tmp_path / "copy")
    assert load_model(str(tmp_path / "copy")).description == model.description
    np.testing.assert_equal(load_file(tmp_path / "copy"), load_file(locate(name)))


@pytest.mark.parametrize(
    ("version", "with_reference", "without"),
    [
        (1, [-0.573312, 0.943789, 0.807730], [-0.709528, 1, 0.730252]),
        (2, [0.329231, -0.259484, 0.592302], [0.306724, -0.245982, 0.612033]),
    ],
)
def test_a_model_of_an_older_format_gives_what_it_gave(version, with_reference, without):
    """The files and the figures come from the releases that wrote those formats."""
    path = str(Path(__file__).with_name(f"format-{version}.safetensors"))
    model = load_model(path)
    for space, expected in ((model.normalized.space, with_reference), (model.plain.space, without)):
        wave = np.sin(np.arange(len(space.center), dtype="f4"))
        inputs = (space.center + space.scale * wave)[None]
        moments = np.outer([1, -1, 2], wave[384:]).astype("f2")
        found = model.estimate(expected is with_reference, inputs, [moments], np.ones(1), [None])
        assert [*found.points[0], *found.confidences] == pytest.approx(expected, abs=1e-4)
        assert not found.probabilities.size
    assert EmbeddingExtractor(Settings(model=path)).embed(say("おはようございます")).speech


@pytest.mark.parametrize("name", SHIPPED)
@pytest.mark.parametrize("place", [0.01, 0.3, 0.7])
def test_a_zeroed_megabyte_is_noticed(name, place, tmp_path):
    data = bytearray(locate(name).read_bytes())
    start = int(place * len(data))
    data[start : start + 2**20] = bytes(2**20)
    (tmp_path / "model").write_bytes(data)
    with pytest.raises(KowairoError, match="damaged"):
        load_model(str(tmp_path / "model"))


def test_one_changed_bit_is_noticed(tmp_path):
    data = bytearray(locate("default").read_bytes())
    data[-1000] ^= 1
    (tmp_path / "model").write_bytes(data)
    with pytest.raises(KowairoError, match="checksum"):
        load_model(str(tmp_path / "model"))


def test_a_model_with_older_features_is_refused(monkeypatch):
    monkeypatch.setattr("kowairo.emotion.features.VERSION", 2)
    with pytest.raises(KowairoError, match="train it again"):
        load_model("paper")


def altered(folder, change):
    arrays = load_file(locate("paper"))
    with safe_open(locate("paper"), "numpy") as file:
        header = json.loads(file.metadata()["kowairo.emotion"])
    change(arrays, header, header["description"]["features"])
    save_file(arrays, folder / "model", {"kowairo.emotion": json.dumps(header)})
    return str(folder / "model")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda a, h, f: h.update(format=4), "later release"),
        (lambda a, h, f: f.update(version=2), "later release"),
        (lambda a, h, f: f.update(whitening=True), "whitening"),
        (lambda a, h, f: f.update(combination={"jitter": "division"}), "jitter"),
        (lambda a, h, f: f.update(embedder="whisper-base"), "do not fit"),
        (lambda a, h, f: f["voices"]["ja"].update(synthesizer="other"), "cannot feed.*other"),
        (lambda a, h, f: f["voices"]["ja"].update(name="/gone.htsvoice"), "cannot feed.*gone"),
        (lambda a, h, f: a.pop("plain.support"), "damaged"),
        (lambda a, h, f: h["description"]["fitting"].update(networks=2), "damaged"),
        (lambda a, h, f: a.update({"plain.intercepts": np.zeros(3, "f4")}), "shape"),
        (lambda a, h, f: a.update({"plain.gamma": np.full(1, np.nan, "f4")}), "range"),
        (lambda a, h, f: a.update({"plain.scale": np.zeros(384, "f4")}), "positive"),
    ],
)
def test_a_model_that_cannot_be_fed_is_refused(tmp_path, change, cause):
    with pytest.raises(KowairoError, match=cause):
        EmotionAnalyzer(Settings(model=altered(tmp_path, change)))


def test_other_files_are_refused(tmp_path):
    (tmp_path / "cut").write_bytes(locate("paper").read_bytes()[:9000])
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(LARGEST + 1)
    for name, cause in (("cut", "damaged"), ("huge", "too large"), ("absent", "no emotion model")):
        with pytest.raises(KowairoError, match=cause):
            load_model(str(tmp_path / name))


@given(st.integers(0, 1800), st.integers(0, 255))
def test_a_damaged_header_loads_or_is_refused_clearly(tmp_path_factory, place, byte):
    data = bytearray(locate("paper").read_bytes())
    data[place] = byte
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(data)
    with suppress(KowairoError):
        assert load_model(str(path)).plain.predict(np.zeros((1, 384), "f4")).shape == (1, 2)
