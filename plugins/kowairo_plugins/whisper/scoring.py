"""Japanese phones, read straight from the encoder of Whisper base.

In noise Whisper's decoder writes what is likely rather than what it hears, and it rates a rare
word low however clearly that was said. A small network on the encoder has no such leanings.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from kowairo.interfaces import Samples

STEP = 320
"""Samples between the encoder's frames."""

REACHES = (1, 2, 4)
"""How many frames ahead and behind each of the network's residual blocks looks."""

_FILE = Path(__file__).with_name("phones.safetensors")


def phone_probabilities(encoded: Any, length: int) -> dict[str, Samples]:
    """Each phone's log probability in each frame of the first `length` samples."""
    names, weights = _network()

    def layer(name: str, values: Samples) -> Samples:
        return values @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    state = layer("input", np.array(encoded)[0, : max(length // STEP, 1)])
    for block, reach in enumerate(REACHES):
        levelled = state / np.sqrt(np.mean(state**2, axis=1, keepdims=True) + 1e-5)
        padded = np.pad(levelled, ((reach, reach), (0, 0)))
        context = np.hstack([padded[n * reach :][: len(state)] for n in range(3)])
        state += layer(f"narrow.{block}", np.maximum(layer(f"widen.{block}", context), 0))
    logits = layer("output", state)
    return dict(zip(names, (logits - np.logaddexp.reduce(logits, 1, keepdims=True)).T, strict=True))


@cache
def _network() -> tuple[list[str], dict[str, Samples]]:
    with safe_open(_FILE, "numpy") as file:
        names = file.keys()
        weights = {name: file.get_tensor(name).astype(np.float32) for name in names}
        return file.metadata()["phones"].split(), weights
