"""Reading an official checkpoint."""

from pathlib import Path

import numpy as np
from safetensors import safe_open

from kowairo.interfaces import Samples

HEAD = 64
"""The dimensions of an attention head, in every size of Whisper."""
MEMORY_STEP = 1 / 128
"""The keys and values of cross-attention are 16-bit multiples of this."""


class Weights:
    """A checkpoint's tensors, in single precision."""

    def __init__(self, file: Path) -> None:
        self._file = safe_open(file, "numpy")
        self.heads = len(self["encoder.conv1.bias"]) // HEAD

    def __getitem__(self, name: str) -> Samples:
        return self._file.get_tensor(f"model.{name}").astype(np.float32)

    def depth(self, side: str) -> int:
        """How many blocks the "encoder" or the "decoder" has."""
        names = self._file.keys()
        return sum(f"{side}.layers" in name and "fc1.bias" in name for name in names)

    def layer(self, name: str) -> tuple[Samples, Samples]:
        """The weight and bias of a linear layer or a norm."""
        return self[f"{name}.weight"], self[f"{name}.bias"]

    def projection(self, attention: str, parts: str) -> tuple[Samples, Samples]:
        """The weight and bias that give an attention's `parts`, such as "qkv", at once."""
        biases = {part: self[f"{attention}.{part}_proj.bias"] for part in "qv"}
        biases["k"] = np.zeros_like(biases["q"])
        weight = np.concatenate([self[f"{attention}.{part}_proj.weight"] for part in parts])
        return weight, np.concatenate([biases[part] for part in parts])
