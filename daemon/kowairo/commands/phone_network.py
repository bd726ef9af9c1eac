"""Japanese phones, read straight from the encoder of Whisper small.

In noise Whisper's decoder writes what is likely rather than what it hears. This small network has
no such leanings. `python -m kowairo.training.commands.phones` trains it.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from kowairo.interfaces import Samples

FILE = Path(__file__).with_name("phones.safetensors")
BLOCK = 8
"""The encoder's block that it reads."""
PHONES = "_aiueokstnhmyrwgzdbpNQ"
"""The letters of a Japanese sound, after the blank of connectionist temporal classification."""
REACH = 2
"""How many frames it looks ahead and behind."""
_TEMPERATURE = 1.6
"""The network is surer of itself than it should be with voices that it has not heard."""


def phone_probabilities(frames: Samples) -> Samples:
    """The log probability of each of PHONES in each frame, shape (frames, phones)."""
    scores = logits(_weights(), frames, np) / _TEMPERATURE
    return scores - np.logaddexp.reduce(scores, 1, keepdims=True)


def logits(weights: Mapping[str, Any], frames: Any, arrays: Any, dropout: Any = 1.0) -> Any:
    """The network, in the library `arrays`, which is NumPy or JAX's copy of it."""
    narrow = (frames - weights["mean"]) @ weights["input"] * dropout
    padded = arrays.pad(narrow, ((REACH, REACH), (0, 0)))
    context = arrays.hstack([padded[n : n + len(frames)] for n in range(2 * REACH + 1)])
    hidden = arrays.maximum(context @ weights["hidden"] + weights["hidden_bias"], 0)
    return hidden @ weights["output"] + weights["output_bias"]


@cache
def _weights() -> dict[str, Samples]:
    return {name: array.astype(np.float32) for name, array in load_file(FILE).items()}
