"""Whisper's decoder, as a tree of tokens that grows a pass at a time.

A pass costs little more for twenty tokens than for one, since the time goes into reading the
weights. Each new token names its parent and attends to its ancestors alone. So checking a draft,
scoring many texts and a beam search are all the same kind of pass.
"""

import copy
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kowairo.interfaces import Samples
from kowairo_plugins.whisper.model import WhisperNetwork
from kowairo_plugins.whisper.weights import HEAD

Indices = NDArray[np.intp]

ROOT = -1
"""The parent of a text's first token."""

_HIDDEN = np.float32(-1e9)  # This score gives a key no share of the attention.


class TokenTree:
    """The texts that have been tried for one piece of speech, in one language.

    Nodes are numbered from 0 in the order in which they were added. Tokens are numbered as in
    `vocabulary`. A tree is for one thread, and `fork` makes another at no cost.
    """

    def __init__(
        self,
        model: WhisperNetwork,
        memory: dict[str, Samples],
        language: str,
        context: Sequence[int] = (),
    ) -> None:
        """Run the prompt. `memory` comes from `model.memory`, and `context` is official tokens."""
        self._model, self._memory = model, memory
        self.vocabulary = model.vocabulary(language)
        cached = [x for x in model.layers.get_inputs() if x.name.startswith("past")]
        nothing = (model.positions.shape[1] // HEAD, 0, HEAD)
        self._names = [x.name for x in cached]
        self._past = [np.empty(nothing, "f8" if "double" in x.type else "f4") for x in cached]
        prompt = model.prompt(language, context)
        self._prompt = np.arange(len(prompt))
        self._paths: list[list[int]] = []
        self.alignment: Samples
        """For each token of the last pass, where the decoder listened for the token after it.

        Its shape is (tokens, frames), and the frames after the speech are silence.
        """
        self.states = self._run(prompt, [self._prompt[: n + 1] for n in self._prompt])
        """The last layer's output for each token of the last pass."""
        self.opening: Samples = self.states[-4:-3]
        """The state after the start of the transcript, from which the language is read."""
        self.first: Samples = self._log_probabilities(self.states[-1:])[0]
        """The log probability of each token as the first."""
        self.deepest = len(model.positions) - len(prompt)
        """The most tokens that a text may have."""

    def __len__(self) -> int:
        return len(self._paths)

    def fork(self) -> "TokenTree":
        """An independent copy."""
        twin = copy.copy(self)
        twin._paths = list(self._paths)
        return twin

    def grow(self, tokens: Sequence[int], parents: Sequence[int]) -> Samples:
        """Add a node for each token, and give the log probabilities of the token after each.

        The result has the shape (tokens, vocabulary). A parent is ROOT or any earlier node, of
        this call too. The new nodes are numbered from `len(self)`.
        """
        start, seen = len(self._prompt), []
        for parent in parents:
            above = [] if parent == ROOT else self._paths[parent]
            self._paths.append([*above, start + len(self._paths)])
            seen.append(np.concatenate([self._prompt, self._paths[-1]]))
        self.states = self._run(self.vocabulary.official[list(tokens)], seen)
        return self._log_probabilities(self.states)

    def extend(self, tokens: Sequence[int]) -> Samples:
        """Like `grow`, for a chain of tokens that continues from the last node."""
        return self.grow(tokens, range(len(self) - 1, len(self) + len(tokens) - 1))

    def truncate(self, nodes: int) -> None:
        """Forget all but the first `nodes` nodes."""
        if nodes < len(self):
            del self._paths[nodes:]
            self._past = [past[:, : len(self._prompt) + nodes].copy() for past in self._past]

    def _run(self, official: Sequence[int] | Indices, seen: Sequence[Indices]) -> Samples:
        """One pass. `seen` holds the places in the cache that each new token attends to."""
        mask = np.full((len(seen), self._past[0].shape[1] + len(seen)), _HIDDEN)
        for row, places in zip(mask, seen, strict=True):
            row[places] = 0
        depths = [len(places) - 1 for places in seen]
        x = self._model.embeddings(official) + self._model.positions[depths]
        past = dict(zip(self._names, self._past, strict=True))
        states, self.alignment, *self._past = self._model.layers.run(
            None, {"x": x, "mask": mask, **self._memory, **past}
        )
        return states

    def _log_probabilities(self, states: Samples) -> Samples:
        return log_softmax(self._model.logits(states, self.vocabulary.groups))


def log_softmax(logits: Samples) -> Samples:
    """Log probabilities along the last axis."""
    shifted = logits - logits.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
