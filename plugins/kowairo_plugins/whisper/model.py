"""An installed Whisper model, loaded."""

import os
import threading
import weakref
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kowairo.interfaces import Samples
from kowairo_plugins.whisper.batching import Batcher
from kowairo_plugins.whisper.encoder import EncoderPass, shared_encoder
from kowairo_plugins.whisper.layers import Layers, Memory
from kowairo_plugins.whisper.runtime import load_graph, reading
from kowairo_plugins.whisper.vocabulary import Tokens, Vocabulary

_SIZES = {384: "tiny", 512: "base", 768: "small", 1280: "turbo"}  # by width
_REMEMBERED_S = 30  # This holds a long utterance, and what is tried while it goes on.
_A_LANE_S = 6  # Many lanes need this much each, or a pass is forgotten between its two halves.
_LANES_A_BATCH = 6  # One core can decode for about this many lanes.


class WhisperNetwork:
    """An installed model's encoder and decoder. Several threads may use it at the same time."""

    def __init__(self, folder: Path, threads: int = 1, lanes: int = 1) -> None:
        """Each of up to `lanes` callers works on `threads` threads."""
        self._folder, self._threads = folder, threads
        self.tokens = Tokens(folder)
        self.layers = Layers(folder, threads)
        self.decode = Batcher(self.layers.run, at_once=max(1, lanes // _LANES_A_BATCH))
        """One pass for a tree's new tokens, which the trees of other threads may share."""
        self._memory = load_graph(folder / "heard.onnx", threads)
        self.encoder = shared_encoder(folder, threads, max(_REMEMBERED_S, _A_LANE_S * lanes))
        self.encoder.load(self.encoder.blocks)
        with reading(folder / "positions.npy") as file:
            self.positions = np.load(file).astype(np.float32)
        with reading(folder / "tokens.npy") as file:
            self._table_start = np.load(file, mmap_mode="r").offset
            self._table = os.open(file, os.O_RDONLY)
        weakref.finalize(self, os.close, self._table)
        width = self.positions.shape[1]
        self.size = _SIZES[min(_SIZES, key=lambda known: abs(known - width))]
        """Which of the official sizes this model is, or is nearest to."""
        self._outputs = {"special": load_graph(folder / "special.onnx", threads)}
        self._vocabularies: dict[str, Vocabulary] = {}
        self._lock = threading.Lock()

    def vocabulary(self, language: str) -> Vocabulary:
        """The tokens of `language`. The first call loads their output graphs."""
        with self._lock:
            if language not in self._vocabularies:
                vocabulary = Vocabulary(self.tokens, language)
                for group in set(vocabulary.groups) - set(self._outputs):
                    self._outputs[group] = load_graph(self._folder / f"{group}.onnx", self._threads)
                self._vocabularies[language] = vocabulary
            return self._vocabularies[language]

    def embeddings(self, official: Iterable[int]) -> NDArray[np.float16]:
        """The decoder's input for each token. Reading single rows keeps 80 MB out of memory."""
        size = 2 * self.positions.shape[1]
        rows = [os.pread(self._table, size, self._table_start + size * n) for n in official]
        return np.frombuffer(b"".join(rows), np.float16).reshape(len(rows), -1)

    def logits(self, states: Samples, groups: Sequence[str]) -> Samples:
        """For each of the last layer's `states`, the logits of the tokens in `groups`."""
        return np.hstack([self._outputs[group].run(None, {"x": states})[0] for group in groups])

    def memory(self, encoded: EncoderPass) -> Memory:
        """What cross-attention reads of some speech."""
        state = encoded.state(self.encoder.blocks)
        frames, offsets = self.encoder.silence.for_decoder(state, encoded.offsets)
        return Memory(self._memory.run(None, {"x": frames}), offsets)

    def prompt(self, language: str, context: Sequence[int] = ()) -> list[int]:
        """The official tokens that ask for a transcript in `language`, after any earlier text."""
        special = self.tokens.table.special
        task = [special[x] for x in ("startoftranscript", language, "transcribe", "notimestamps")]
        return [special["startofprev"], *context, *task] if len(context) else task
