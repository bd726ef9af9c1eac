"""The broad phones of any language, read from the first half of Whisper small's encoder.

This is the cheap first stage of keyword spotting, and it checks English commands too.
`python -m kowairo.training.turns phones` trains it.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from kowairo.interfaces import Samples

NETWORK_FILE = Path(__file__).with_name("keyword_network.safetensors")
BLOCK = 6
"""The encoder's block that it reads."""
STEP_S = 0.04
"""The time between two rows of its output. Each stands for two frames of the encoder."""
SPACINGS = (1, 2)
"""Each layer reads a row and those that lie this far before and after it."""


def phone_scores(frames: Samples) -> Samples:
    """Each row's log probabilities: of no new phone, and then of each of the broad phones."""
    scores = network(_weights(), frames[: len(frames) // 2 * 2], np)
    return scores - np.logaddexp.reduce(scores, 1, keepdims=True)


def network(
    weights: Mapping[str, Any], frames: Any, arrays: Any, dropout: Sequence[Any] = (1, 1)
) -> Any:
    """The logits for an even number of frames. `arrays` is NumPy or JAX's copy of it."""
    narrow = (frames - weights["mean"]) @ weights["input"]
    rows = narrow.reshape(len(frames) // 2, 2 * narrow.shape[1])
    for number, (spacing, kept) in enumerate(zip(SPACINGS, dropout, strict=True)):
        padded = arrays.pad(rows * kept, ((spacing, spacing), (0, 0)))
        context = arrays.hstack([padded[n * spacing :][: len(rows)] for n in range(3)])
        rows += arrays.maximum(context @ weights[f"layer{number}"] + weights[f"bias{number}"], 0)
    return rows @ weights["output"] + weights["output_bias"]


@cache
def _weights() -> dict[str, Samples]:
    return {name: array.astype(np.float32) for name, array in load_file(NETWORK_FILE).items()}
