import math
from pathlib import Path

from safetensors.numpy import load_file

from kowairo.interfaces import Samples
from kowairo_plugins.whisper.runtime import reading

FILE = "silence.safetensors"
"""Each encoder block's keys and values for the silence."""
SUMMARY_FILE = "silence-summary.safetensors"
"""For the decoder: the mean of each cluster of silent frames, and the logarithm of its size."""
THINNING = 8
"""How many frames of silence each stored key stands for."""
FIRST = 200
"""The frame at which the stored silence begins. The sentence before it has ended by then."""


class Silence:
    """The silence that an encoder's blocks see."""

    def __init__(self, folder: Path) -> None:
        with reading(folder / FILE) as file:
            self._arrays = load_file(file)
        self.blocks = len(self._arrays) // 2
        """How many of the encoder's blocks it has."""

    def inputs(self, block: int, frames: int) -> dict[str, Samples]:
        """The keys and values that a block sees after `frames` frames."""
        skipped = math.ceil(max(frames - FIRST, 0) / THINNING)
        parts = ("keys", "values")
        return {f"silent_{part}": self._arrays[f"{part}{block}"][None, skipped:] for part in parts}
