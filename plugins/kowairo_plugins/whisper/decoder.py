"""Whisper's decoder, as a tree of tokens that grows a pass at a time.

A pass costs little more for twenty tokens than for one, since the time goes into reading the
weights. Each new token names its parent and attends to its ancestors alone. So checking a draft,
scoring many texts and a beam search are all the same kind of pass.
"""

import copy
import math
import mmap
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kowairo.cancellation import checkpoint
from kowairo.interfaces import Samples
from kowairo_plugins.whisper.layers import Memory, NewTokens
from kowairo_plugins.whisper.model import WhisperNetwork

Indices = NDArray[np.intp]

ROOT = -1
"""The parent of a text's first token."""

_SPARE = 512  # A cache that has to grow gets room for this many more tokens.


class TokenTree:
    """The texts that have been tried for one piece of speech, in one language.

    Nodes are numbered from 0 in the order in which they were added. Tokens are numbered as in
    `vocabulary`. A tree is for one thread, and `fork` makes another at little cost.
    """

    def __init__(
        self,
        model: WhisperNetwork,
        memory: Memory,
        language: str,
        context: Sequence[int] = (),
    ) -> None:
        """Run the prompt. `memory` comes from `model.memory`, and `context` is official tokens."""
        self._model, self._memory = model, memory
        self.vocabulary = model.vocabulary(language)
        prompt = model.prompt(language, context)
        self._start = len(prompt)
        # These have an entry for each token of the prompt, and then for each node.
        self._parents: list[int] = []
        self._depths: list[int] = []
        self._cache = np.empty((0, model.layers.depth, 2 * model.positions.shape[1]), np.float32)
        self.alignment: Samples
        """For each token of the last pass, where the decoder listened for the token after it.

        Its shape is (tokens, frames), and the frames after the speech are silence.
        """
        self.states = self._run(prompt, range(ROOT, len(prompt) - 1))
        """The last layer's output for each token of the last pass."""
        self.opening: Samples = self.states[-4:-3]
        """The state after the start of the transcript, from which the language is read."""
        self.first: Samples = self._log_probabilities(self.states[-1:])[0]
        """The log probability of each token as the first."""
        self.deepest = len(model.positions) - len(prompt)
        """The most tokens that a text may have."""

    def __len__(self) -> int:
        return len(self._parents) - self._start

    def fork(self) -> "TokenTree":
        """An independent copy."""
        twin = copy.copy(self)
        twin._parents, twin._depths = list(self._parents), list(self._depths)
        twin._cache = self._cache[: len(self._parents)]  # It is full, so it is copied before use.
        return twin

    def grow(self, tokens: Sequence[int], parents: Sequence[int]) -> Samples:
        """Add a node for each token, and give the log probabilities of the token after each.

        The result has the shape (tokens, vocabulary). A parent is ROOT or any earlier node, of
        this call too. The new nodes are numbered from `len(self)`.
        """
        official = self.vocabulary.official[list(tokens)]
        self.states = self._run(official, [self._start + parent for parent in parents])
        return self._log_probabilities(self.states)

    def extend(self, tokens: Sequence[int]) -> Samples:
        """Like `grow`, for a chain of tokens that continues from the last node."""
        return self.grow(tokens, range(len(self) - 1, len(self) + len(tokens) - 1))

    def _run(self, official: Sequence[int] | Indices, parents: Sequence[int]) -> Samples:
        """One pass. `parents` count the prompt's tokens too."""
        checkpoint()
        known = len(self._parents)
        for parent in parents:
            self._parents.append(parent)
            self._depths.append(0 if parent == ROOT else self._depths[parent] + 1)
        if len(self._parents) > len(self._cache):
            shape = len(self._parents) + _SPARE, *self._cache.shape[1:]
            full, self._cache = self._cache, _untouched(shape)
            self._cache[:known] = full[:known]
        x = self._model.embeddings(official) + self._model.positions[self._depths[known:]]
        new = NewTokens(x, np.array(self._parents), self._cache, self._memory)
        states, self.alignment = self._model.decode(new)
        return states

    def _log_probabilities(self, states: Samples) -> Samples:
        return log_softmax(self._model.logits(states, self.vocabulary.groups))


def _untouched(shape: tuple[int, ...]) -> Samples:
    """An array outside the heap. It takes memory only where it is written, and leaves no hole."""
    return np.ndarray(shape, np.float32, mmap.mmap(-1, 4 * math.prod(shape), mmap.MAP_PRIVATE))


def log_softmax(logits: Samples) -> Samples:
    """Log probabilities along the last axis."""
    shifted = logits - logits.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
