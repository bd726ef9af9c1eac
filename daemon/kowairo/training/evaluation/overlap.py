"""Whether a model is being tested on what it was trained on."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from kowairo.emotion.model import Model
from kowairo.text import printable
from kowairo.training.emotion.dataset import Dataset


def overlap(model: Model, data: Dataset) -> dict[str, Any]:
    """The corpora that the model may know, and how many of their clips it certainly knows.

    A clip is known by its file's content, whatever it is called. A corpus's name is compared
    too, since a converted copy has other content and an old model lists no clips.
    """
    known = np.isin(data.measured("fingerprint"), model.fingerprints)
    names = {*data.corpora[known].tolist(), *(model.description.data.keys() & set(data.corpora))}
    return {"trained_on": sorted(map(str, names)), "trained_on_utterances": int(known.sum())}


def overlap_note(found: Mapping[str, Any]) -> str:
    """What `overlap` found, as a sentence; empty if it found nothing."""
    names = printable(", ".join(found.get("trained_on", ())))
    if count := found.get("trained_on_utterances"):
        return f"The model was trained on {count} of these utterances ({names}), which flatter it."
    if names:
        return (
            f"The model was trained on a corpus called {names}. It does not list these files, "
            "but copies of what it heard would flatter it."
        )
    return ""
