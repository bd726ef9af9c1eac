from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from kowairo.emotion.classifier import Doubt, Labelling
from kowairo.emotion.features import Features
from kowairo.emotion.labels import label
from kowairo.emotion.model import Description, Fitting
from kowairo.emotion.storage import load_model, save_model
from kowairo.training.corpora.categories import PLACES
from kowairo.training.corpora.corpus import Example
from kowairo.training.corpora.degradation import slowed
from kowairo.training.corpora.manifest import Clip
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.emotion.fitting import fit_model
from kowairo.training.evaluation.baselines import with_baselines
from kowairo.training.evaluation.label_metrics import calibration_error, reliability
from kowairo.training.evaluation.predictions import predict
from kowairo.training.measurement import Measurement

ACTED = ("neutral", "neutral", "angry", "happy", "sad")


def made_up(random, speakers, spread=0.3, emotions=ACTED, corpus="acted", offset=(0, 0, 0)):
    """An emotion moves a speaker's calm voice in valence and arousal, and sadness slows it too."""
    examples, measurements = [], []
    for speaker in range(speakers):
        voice = random.normal(offset, spread)
        for take, emotion in enumerate(emotions * 2):
            mean = np.tile(voice + np.array([*PLACES[emotion], emotion == "sad"]), 16)
            mean = (mean + random.normal(0, 0.2, len(mean))).astype("f4")
            clip = Clip(Path(f"{corpus} {speaker} {take}"), f"speaker {speaker}", emotion=emotion)
            examples.append(Example(clip, corpus, PLACES[emotion]))
            observed = np.zeros((3, 384), "f4"), mean, np.tile(mean, (12, 1))
            measurements.append(Measurement(*observed, 1.0, 2.0, "", False, True))
    return Dataset(examples, measurements)


def fitted(data, **doubt):
    fitting = Fitting(labelling=Labelling(stranger=Doubt(**doubt)))
    features = Features(embedder="any", combination={})
    return fit_model(data, Description(features=features, fitting=fitting))


def test_one_model_labels_with_and_without_a_baseline(tmp_path):
    random = np.random.default_rng(0)
    save_model(fitted(made_up(random, 80, 0.6)), tmp_path / "model")
    model, strangers = load_model(str(tmp_path / "model")), made_up(random, 60, 0.6)
    right = []
    for data, personal in ((strangers, False), (with_baselines(strangers, 3), True)):
        found = predict(model, data)
        assert (found.personal == personal).all()
        for word, point in zip(found.labels, found.points.tolist(), strict=True):
            assert word in ("uncertain", "neutral", label(*point))
        right.append((found.labels == data.column("emotion")).mean())
    assert 0.45 < right[0] < right[1] - 0.15

    usual, odd = (predict(model, made_up(random, 40, spread)).confidences for spread in (0.6, 8))
    assert np.median(odd) < 0.7 * np.median(usual)


def test_the_probabilities_come_true_on_another_corpus():
    random, emotions = np.random.default_rng(4), ACTED[1:]
    first, second, unheard = (made_up(random, 80, 0.6, emotions, name) for name in "abc")
    discriminant = fitted(first + second).classifier.stranger
    found = discriminant.probabilities(unheard.measured("embedding"), np.ones(len(unheard)))
    assert calibration_error(reliability(found, unheard.column("emotion"))) < 0.07


@pytest.mark.parametrize("share", [0.03, 0.2])
def test_calm_strangers_get_the_share_of_false_alarms_that_was_allowed(share):
    random = np.random.default_rng(1)
    calm = partial(made_up, random, 400, 0.5, ("neutral",), "calm")
    model = fitted(made_up(random, 30, 0.5) + calm(), false_alarms={"happy": share})
    assert (predict(model, calm()).labels == "happy").mean() == pytest.approx(share, rel=0.5)


def test_slowed_copies_teach_that_slow_speech_is_not_sad():
    random = np.random.default_rng(2)
    data = made_up(random, 60)
    calm = data.subset(data.calm)
    copies = Dataset(
        [replace(one, change=partial(slowed, seed=1), session=1) for one in calm.examples],
        [
            replace(one, embedding=one.embedding + np.tile(np.array([0, 0, 1], "f4"), 16))
            for one in calm.measurements
        ],
    )
    learners = made_up(random, 100, emotions=("neutral",), offset=(0, 0, 1))
    before, after = (
        (predict(fitted(data + copies, slowing=weight), learners).labels == "sad").mean()
        for weight in (0, 10)
    )
    assert after < before / 2


@pytest.mark.parametrize("emotions", [("angry", "happy"), ("neutral", "sad"), ("angry",)])
def test_only_the_labels_of_the_data_are_given(emotions):
    random = np.random.default_rng(3)
    model, strangers = fitted(made_up(random, 20, 0.1, emotions)), made_up(random, 10, 0.1)
    labels, truth = predict(model, strangers).labels, strangers.column("emotion")
    assert set(labels) - {"uncertain"} == set(emotions)
    assert (labels == truth)[np.isin(truth, emotions)].mean() > 0.9
