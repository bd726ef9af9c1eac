"""Two cheap stand-ins for the silence that fills Whisper's 30 s window after the speech.

Without that silence the decoder repeats itself. Either way it is thinned: a frame that stands for
several has the logarithm of their number added to its attention scores. That is its offset.
"""

import math
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from kowairo.interfaces import Samples
from kowairo_plugins.whisper.runtime import reading

FILE = "silence.safetensors"
"""A stored silence's keys and values in each block, or the position embeddings for a live one."""
SUMMARY_FILE = "silence-summary.safetensors"
"""For the decoder: the mean of each cluster of silent frames, and the logarithm of its size."""
THINNING = 8
"""How many frames of silence each one that is kept stands for."""
FIRST = 200
"""The frame at which the stored silence begins. The sentence before it has ended by then."""


class StoredSilence:
    """A silence that was encoded once, at installation. It costs next to nothing."""

    def __init__(self, arrays: dict[str, Samples], folder: Path) -> None:
        self._arrays, self.blocks = arrays, len(arrays) // 2
        with reading(folder / SUMMARY_FILE) as file:
            self._summary = load_file(file) if file.exists() else {}  # The decoder alone needs it.

    def extended(self, front: Samples) -> tuple[Samples, Samples]:
        """The frames for the first block and their offsets, given the convolutions' output."""
        return front, np.zeros(len(front), np.float32)

    def inputs(self, block: int, offsets: Samples) -> dict[str, Samples]:
        """What a block needs beside its frames."""
        skipped = math.ceil(max(len(offsets) - FIRST, 0) / THINNING)
        parts = ("keys", "values")
        return {f"silent_{part}": self._arrays[f"{part}{block}"][None, skipped:] for part in parts}

    def for_decoder(self, state: Samples, offsets: Samples) -> tuple[Samples, Samples]:
        """The frames that the decoder attends to and their offsets, given the last block's."""
        frames = np.concatenate([state, self._summary["frames"]])
        return frames, np.concatenate([offsets, self._summary["offsets"]])


class LiveSilence:
    """A silence that goes through the encoder with the speech, and has the same methods.

    Turbo needs it, because it gathers the language and the style of the speech in silent frames.
    """

    def __init__(self, arrays: dict[str, Samples]) -> None:
        self._positions, self.blocks = arrays["positions"], int(arrays["blocks"])

    def extended(self, front: Samples) -> tuple[Samples, Samples]:
        own = len(front) - 1  # The last frame has heard the convolutions' padding.
        silent = front[own - 1] - self._positions[own - 1]
        later = silent + self._positions[own + THINNING // 2 :: THINNING]
        offsets = np.repeat(np.log([1, THINNING], dtype=np.float32), [own, len(later)])
        return np.concatenate([front[:own], later]), offsets

    def inputs(self, block: int, offsets: Samples) -> dict[str, Samples]:
        return {"offsets": offsets[None, :, None]}

    def for_decoder(self, state: Samples, offsets: Samples) -> tuple[Samples, Samples]:
        return state, offsets


def load_silence(folder: Path) -> StoredSilence | LiveSilence:
    """The kind of silence that the model in `folder` was installed with."""
    with reading(folder / FILE) as file:
        arrays = load_file(file)
    return LiveSilence(arrays) if "positions" in arrays else StoredSilence(arrays, folder)
