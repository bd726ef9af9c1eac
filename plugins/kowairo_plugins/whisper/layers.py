"""One pass through the decoder's layers, for the new tokens of any number of utterances."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kowairo.interfaces import Samples
from kowairo_plugins.whisper.attention import attend_to_speech, attend_to_text
from kowairo_plugins.whisper.runtime import load_graph, reading


@dataclass(frozen=True)
class Memory:
    """What cross-attention reads of one piece of speech and the silence after it."""

    heard: list[NDArray[np.int16]]
    """Each layer's keys and values, shape (2 * width, frames)."""
    offsets: Samples
    """The logarithm of how many frames each frame stands for."""


@dataclass(frozen=True)
class NewTokens:
    """The tokens that one tree adds in a pass."""

    x: Samples
    """Their embeddings, with their positions added."""
    parents: NDArray[np.intp]
    """The parent of every token of the tree, these last."""
    cache: Samples
    """The keys and values of the earlier tokens, with room for these."""
    memory: Memory


class Layers:
    """The decoder between its embeddings and its logits."""

    def __init__(self, folder: Path, threads: int) -> None:
        with reading(folder / "following.npy") as file:
            self._following = np.load(file)
        self.depth = len(self._following)
        # The small graphs would be done before a second thread had woken.
        self._opening = load_graph(folder / "opening.onnx", 1)
        self._graphs = [
            (
                load_graph(folder / f"after-text-{n}.onnx", 1),
                load_graph(folder / f"after-speech-{n}.onnx", threads),
            )
            for n in range(self.depth)
        ]

    def run(self, batch: Sequence[NewTokens]) -> list[tuple[Samples, Samples]]:
        """For each member of `batch`, its tokens' last states and where they listened."""
        x = np.concatenate([new.x for new in batch])
        edges = accumulate((len(new.x) for new in batch), initial=0)
        members = [
            (new, slice(*ends), np.zeros((len(new.x), len(new.memory.offsets)), np.float32))
            for new, ends in zip(batch, pairwise(edges), strict=True)
        ]
        found = np.empty_like(x)
        asked = self._opening.run(None, {"x": x})
        for n, (after_text, after_speech) in enumerate(self._graphs):
            for new, rows, _ in members:
                attend_to_text(asked[0][rows], new.cache, n, new.parents, found[rows])
            x, *asked = after_text.run(None, {"x": x, "found": found})
            following = self._following[n]
            for new, rows, alignment in members:
                heard, offsets = new.memory.heard[n], new.memory.offsets
                attend_to_speech(asked[0][rows], heard, offsets, following, alignment, found[rows])
            x, *asked = after_speech.run(None, {"x": x, "found": found})
        return [(x[rows], alignment) for _, rows, alignment in members]
