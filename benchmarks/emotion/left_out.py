"""The shipped recipe, fitted again without whole corpora and tested on those."""

from pathlib import Path

import numpy as np
from benchmarks.emotion.figures import in_test_rooms, show_calm, show_recall

from kowairo.training.emotion.fitting import fit_model
from kowairo.training.emotion.material import CALM, calm, listed
from kowairo.training.emotion.shipped import DESIGNS, measured, training_examples
from kowairo.training.evaluation.label_metrics import BASIC

ROUNDS = (
    ("emodb", "speechocean"),
    ("banglaser", "speech-commands"),
    ("commonvoice-world", "commonvoice-ja"),
)
"""Two corpora are left out at a time, which halves the work and makes no test easier."""


def left_out(corpora: Path, recognized: bool) -> None:
    data = measured("default", training_examples("default", corpora))
    for names in ROUNDS:
        model = fit_model(data.subset(~np.isin(data.corpora, names)), DESIGNS["default"])
        for name in names:
            examples = listed(corpora, name, *([] if name == "emodb" else ["split=test"]))
            if name in CALM:
                examples = calm(examples)
                show_calm(name, model, measured("default", examples, recognized))
                noisy = in_test_rooms(corpora, examples)
                show_calm(f"{name}, rooms", model, measured("default", noisy, recognized))
            else:
                basic = [example for example in examples if example.clip.emotion in BASIC]
                show_recall(name, model, measured("default", basic, recognized))
