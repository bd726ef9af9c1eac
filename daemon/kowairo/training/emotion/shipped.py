"""The recipes of the two models that come with Kowairo. docs/model-card.md gives the reasons."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from kowairo.config import Settings
from kowairo.emotion.classifier import Doubt, Labelling
from kowairo.emotion.features import ANY_LANGUAGE, Features, Voice
from kowairo.emotion.model import Description, Fitting, Model
from kowairo.training.corpora.categories import PLACES
from kowairo.training.corpora.corpus import Corpus, Example
from kowairo.training.emotion.dataset import Dataset, measure
from kowairo.training.emotion.fitting import fit_model
from kowairo.training.emotion.material import VOICES, emotion_examples, listed, speech_examples
from kowairo.training.emotion.speech import fit_speech
from kowairo.training.measurement import Measurer

DESIGNS = {
    "paper": Description(),
    "default": Description(
        features=Features(
            level_db=-26.0,
            voices={"ja": Voice("openjtalk-16k", speed=2.0), ANY_LANGUAGE: Voice("espeak")},
            embedder="whisper",
        ),
        fitting=Fitting(
            c=1.0,
            gamma=0.7,
            dimensions=160,
            prosody_weight=0.4,
            focus=0.1,
            networks=3,
            network_share=0.5,
            calibration=((1.25, 0.07), (1.15, -0.02)),
            labelling=Labelling(
                emphasis=(0.4, 0.7, 1.5),
                stranger=Doubt(2.0, {"happy": 0.028, "angry": 0.015, "sad": 0.022}, 20),
                personal=Doubt(0.1, {"happy": 0.025, "angry": 0.02, "sad": 0.055}, 3),
            ),
        ),
    ),
}

_CORPUS_WEIGHTS = {"crema-d": 1.0, "emodb": 1.5, "banglaser": 0.8}
"""What a clip counts for in learning valence and arousal."""
_OTHER_WEIGHT, _COPY_WEIGHT, _REFERENCE_WEIGHT = 0.5, 0.4, 8.0
_SVR_SHARE = 0.17  # of the clips that listeners did not rate; the SVRs' size grows with their rows

# Acted joy is nearly as lively as anger. At its usual place, sadness would claim every quiet voice.
_ACTED_PLACES = PLACES | {"happy": (0.8, 0.65), "sad": (-0.4, -0.5)}


def measured(name: str, examples: list[Example], recognized: bool = False) -> Dataset:
    """`examples`, with the features of the shipped model `name`."""
    return measure(Corpus(examples), Measurer(DESIGNS[name].features, Settings(), recognized))


def training_examples(name: str, folder: Path) -> list[Example]:
    """What the estimators of the model `name` learn from, weighted."""
    if name == "default":
        return weighted(emotion_examples(folder))
    crema, emodb = listed(folder, "crema-d"), listed(folder, "emodb")
    return crema + [replace(example, weight=0.5) for example in emodb]


def weighted(examples: list[Example]) -> list[Example]:
    """The default model's examples with their weights and targets, and some kept from the SVRs."""
    random, result = np.random.default_rng(0), []
    for example in examples:
        rated, copy = example.clip.valence is not None, example.change is not None
        weight = _CORPUS_WEIGHTS.get(example.corpus, _OTHER_WEIGHT)
        # The reference voice is bright, but it is neutral by definition.
        if reference := example.calm and example.clip.speaker == Path(VOICES[0]).name:
            weight = _REFERENCE_WEIGHT
        result.append(
            replace(
                example,
                target=example.target if rated else _ACTED_PLACES[example.clip.emotion],
                weight=weight * _COPY_WEIGHT if copy else weight,
                for_svrs=(rated and not copy) or random.random() < _SVR_SHARE or reference,
            )
        )
    return result


def rebuild(name: str, folder: Path) -> tuple[Model, Dataset]:
    """Train the model `name` on the corpora in `folder`. Also gives its training data."""
    data = measured(name, training_examples(name, folder))
    speech = None
    if DESIGNS[name].features.embedder:
        short, sounds = (measured(name, examples) for examples in speech_examples(folder))
        speech = fit_speech(data + short, sounds)
    return fit_model(data, DESIGNS[name], speech), data
