"""The shipped recipe, fitted again without whole corpora and tested on those."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from benchmarks.emotion.figures import in_test_rooms, show_calm, show_recall, show_together

from kowairo.emotion.labels import BASIC
from kowairo.emotion.model import Model
from kowairo.emotion.storage import load_model
from kowairo.training.emotion.fitting import fit_model
from kowairo.training.emotion.labelling import fit_classifier
from kowairo.training.emotion.material import CALM, calm, listed
from kowairo.training.emotion.shipped import DESIGNS, measured, training_examples

ROUNDS = (
    ("emodb", "speechocean"),
    ("banglaser", "speech-commands"),
    ("commonvoice-world", "commonvoice-ja"),
)
"""The slow estimators of valence and arousal are fitted without two corpora at a time."""


def models(corpora: Path) -> Iterator[tuple[str, Model]]:
    """Each corpus's name, and a model that never heard it."""
    data, design = measured("default", training_examples("default", corpora)), DESIGNS["default"]
    for names in ROUNDS:
        model = fit_model(data.subset(~np.isin(data.corpora, names)), design)
        for name in names:
            rest, novelty = data.subset(data.corpora != name), model.classifier.usual_novelty
            classifier = fit_classifier(rest, design.fitting.labelling, novelty)
            yield name, replace(model, classifier=classifier)
    yield "nemo", load_model("default")


def left_out(corpora: Path, recognized: bool) -> None:
    calm_parts, acted = [], []
    for name, model in models(corpora):
        examples = listed(corpora, name, *([] if name == "emodb" else ["split=test"]))
        if name in CALM:
            examples = calm(examples)
            calm_parts.append(show_calm(name, model, measured("default", examples, recognized)))
            noisy = in_test_rooms(corpora, examples)
            show_calm(f"{name}, rooms", model, measured("default", noisy, recognized))
        else:
            basic = [example for example in examples if example.clip.emotion in BASIC]
            acted.append(show_recall(name, model, measured("default", basic, recognized)))
    show_together("all", calm_parts + [each[0] for each in acted])
    show_together("calm", calm_parts)
    for count in (0, 3):
        show_together(f"acted, baseline of {count}", [each[count] for each in acted])
