"""The rest of Whisper's 30 s window, encoded once.

Whisper learned that speech has ended from the long silence after it. Given a short window, it
says the words again. So the encoder runs on the speech alone, while its attention, and the
decoder's, also see a stored sample of the silent frames that would have followed.
"""

import math
from pathlib import Path

from safetensors.numpy import load_file

from kowairo.interfaces import Samples
from kowairo_plugins.whisper.runtime import reading

FILE = "silence.safetensors"
THINNING = 8
"""How many frames of silence each stored one stands for."""
FIRST = 200
"""The frame at which the stored silence begins. The sentence before it has ended by then."""


class Silence:
    """A model's stored silence."""

    def __init__(self, folder: Path) -> None:
        with reading(folder / FILE) as file:
            self._arrays = load_file(file)
        self.blocks = len(self._arrays) // 2
        """How many of the encoder's blocks it has."""

    def inputs(self, block: int, frames: int) -> dict[str, Samples]:
        """The keys and values that a block sees after `frames` frames."""
        return {f"silent_{x}": self._after(f"{x}{block}", frames)[None] for x in ("keys", "values")}

    def encoded(self, frames: int) -> Samples:
        """The last block's output for the silence after `frames` frames."""
        return self._after("encoded", frames)

    def _after(self, name: str, frames: int) -> Samples:
        return self._arrays[name][math.ceil(max(frames - FIRST, 0) / THINNING) :]
