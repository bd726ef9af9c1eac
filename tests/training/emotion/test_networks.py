import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kowairo.emotion.features import Features
from kowairo.emotion.model import Description, Fitting
from kowairo.emotion.network import forward, outputs, shapes
from kowairo.emotion.storage import load_model, save_model
from kowairo.training.corpora.corpus import Example
from kowairo.training.corpora.manifest import Clip
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.emotion.fitting import fit_model
from kowairo.training.evaluation.predictions import predict
from kowairo.training.measurement import Measurement


@settings(max_examples=20)
@given(st.integers(0, 1000), st.lists(st.integers(1, 6), min_size=2, max_size=5))
def test_padding_in_training_changes_no_output(seed, lengths):
    random = np.random.default_rng(seed)
    network = {name: random.normal(0, 0.5, shape) for name, shape in shapes(7, 5, 2).items()}
    padded = random.normal(size=(len(lengths), 6, 7))
    present = np.arange(6)[:, None] < np.array(lengths)[:, None, None]
    alone = outputs([network], [row[:length] for row, length in zip(padded, lengths, strict=True)])
    assert forward(network, padded, present) == pytest.approx(alone, abs=1e-4)


def test_the_networks_learn_an_order_that_the_mean_has_lost(tmp_path):
    """Valence is whether one sound comes before another, and arousal is how loud a third is."""
    random, examples, measurements = np.random.default_rng(0), [], []
    for number in range(2400):
        moments, (valence, arousal) = random.normal(0, 0.2, (6, 8)), random.choice([-0.5, 0.5], 2)
        moments[2:4, :2] += np.eye(2)[:: int(2 * valence)] * 2
        moments[:, 2] += arousal
        moments = np.tile(
            moments, 8
        )  # training adds noise, against which an embedding is redundant
        examples.append(
            Example(Clip(tmp_path, f"speaker {number % 8}"), "made up", (valence, arousal))
        )
        observed = np.zeros((3, 384), "f4"), moments.mean(0, dtype="f4"), moments.astype("f2")
        measurements.append(Measurement(*observed, 1.0, 1.0, "", False, True))
    data = Dataset(examples, measurements)
    known, errors = data.speakers != "speaker 0", []
    for networks, share in ((0, 0.9), (2, 0.9), (2, (0.9, 0))):
        fitting = Fitting(networks=networks, network_share=share)
        design = Description(features=Features(embedder="any", combination={}), fitting=fitting)
        save_model(fit_model(data.subset(known), design), tmp_path / "model")
        found = predict(load_model(str(tmp_path / "model")), data.subset(~known)).points
        errors.append(np.abs(found - data.targets[~known]).mean(0))
    svrs, both, each = errors
    assert svrs[0] > 0.4
    assert max(*both, svrs[1]) < 0.2
    np.testing.assert_allclose(each, [both[0], svrs[1]], atol=1e-4)
