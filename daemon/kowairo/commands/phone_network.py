"""Japanese phones, read straight from the encoder of Whisper small.

In noise Whisper's decoder writes what is likely rather than what it hears. This small network has
no such leanings. `python -m kowairo.training.commands.phones` trains it.
"""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from kowairo.interfaces import Samples

FILE = Path(__file__).with_name("phones.safetensors")
BLOCKS = (8, 12)
"""The encoder's blocks that it reads, side by side."""
PHONES = "_aiueokstnhmyrwgzdbpNQ"
"""The letters of a Japanese sound, after the blank of connectionist temporal classification."""
REACHES = (1, 2, 4)
"""How many frames ahead and behind each of its residual layers looks."""
_TEMPERATURE = 1.5
"""The network is surer of itself than it should be with voices that it has not heard."""


def phone_probabilities(frames: Samples, file: Path = FILE) -> Samples:
    """The log probability of each of PHONES in each frame, shape (frames, phones)."""
    scores = logits(_weights(file), frames, np) / _TEMPERATURE
    return scores - np.logaddexp.reduce(scores, 1, keepdims=True)


def logits(
    weights: Mapping[str, Any], frames: Any, arrays: Any, multiply: Callable[..., Any] = np.matmul
) -> Any:
    """The network, in the library `arrays`, which is NumPy or JAX's copy of it.

    Training gives its own way to `multiply` the activations by a matrix.
    """
    state = multiply((frames - weights["mean"]) / weights["deviation"], weights["input"])
    for layer, reach in enumerate(REACHES):
        normal = state / arrays.sqrt((state * state).mean(1, keepdims=True) + 1e-5)
        padded = arrays.pad(normal, ((reach, reach), (0, 0)))
        context = arrays.hstack([padded[n * reach :][: len(state)] for n in range(3)])
        hidden = multiply(context, weights[f"widen_{layer}"]) + weights[f"widen_{layer}_bias"]
        state = state + multiply(arrays.maximum(hidden, 0), weights[f"narrow_{layer}"])
    return multiply(state, weights["output"]) + weights["output_bias"]


@cache
def _weights(file: Path) -> dict[str, Samples]:
    return {name: array.astype(np.float32) for name, array in load_file(file).items()}
