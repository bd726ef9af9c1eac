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
    assert not {"nemo", "jvnv-sample", "korean-sample"} & model.description.data.keys()
    save_model(model, tmp_path / "copy")
    assert load_model(str(tmp_path / "copy")).description == model.description
    np.testing.assert_equal(load_file(tmp_path / "copy"), load_file(locate(name)))


def test_a_model_of_format_1_gives_what_it_gave():
    """The file and the figures come from the release that wrote that format."""
    path = str(Path(__file__).with_name("format-1.safetensors"))
    model, wave = load_model(path), np.sin(np.arange(1408, dtype="f4"))
    for estimator, expected in (
        (model.normalized, [-0.573312, 0.943789, 0.807730]),
        (model.plain, [-0.709528, 1, 0.730252]),
    ):
        features = estimator.space.center + estimator.space.scale * wave
        point, confidence = estimator.estimate(features[None], [], np.ones(1, "f4"))
        assert [*point[0], *confidence] == pytest.approx(expected, abs=1e-4)
    assert EmbeddingExtractor(Settings(model=path)).embed(say("おはようございます")).speech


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
        (lambda a, h, f: h.update(format=3), "later release"),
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
