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

_FILE = Path(__file__).with_name("phones.safetensors")


def in_context(frames: Samples) -> Samples:
    """Each frame with the slope from the one before it to the one after."""
    padded = np.concatenate([frames[:1], frames, frames[-1:]])
    return np.hstack([frames, padded[2:] - padded[:-2]])


def phone_probabilities(encoded: Any, length: int) -> dict[str, Samples]:
    """Each phone's log probability in each frame of the first `length` samples."""
    names, weights = _network()
    frames = in_context(np.array(encoded)[0, : max(length // STEP, 1)])
    hidden = np.maximum(frames @ weights["hidden"] + weights["hidden_bias"], 0)
    logits = hidden @ weights["output"] + weights["output_bias"]
    return dict(zip(names, (logits - np.logaddexp.reduce(logits, 1, keepdims=True)).T, strict=True))


@cache
def _network() -> tuple[list[str], dict[str, Samples]]:
    with safe_open(_FILE, "numpy") as file:
        names = file.keys()
        weights = {name: file.get_tensor(name).astype(np.float32) for name in names}
        return file.metadata()["phones"].split(), weights
