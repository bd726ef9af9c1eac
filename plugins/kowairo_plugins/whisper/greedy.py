"""Greedy decoding, which a draft of the text makes faster and never changes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kowairo.interfaces import Samples
from kowairo_plugins.whisper.decoder import TokenTree


@dataclass(frozen=True)
class Attempt:
    """One decoding of some speech. Each array has a row for every token, and one for the end."""

    text: str
    tokens: list[int]
    """Without the end of text."""
    scores: Samples
    """The log probability of each token."""
    alignment: Samples
    """Where the decoder listened as it chose each token, shape (rows, frames)."""
    states: Samples
    """The last layer's output from which each token was chosen."""
    ended: bool
    """False if it was stopped at the limit."""


def decode(root: TokenTree, limit: int, draft: Sequence[int] = ()) -> Attempt:
    """The likeliest token at each step, for up to `limit` tokens. `root` is left as it is."""
    tree, vocabulary = root.fork(), root.vocabulary
    tokens: list[int] = []
    rows: list[tuple[float, Samples, Samples]] = []
    guessed: list[int] = []
    chances = tree.first[None].copy()
    chances[0, vocabulary.suppressed_first] = -np.inf
    while True:
        chances[:, vocabulary.suppressed] = -np.inf
        for row in range(-len(chances), 0):
            token = int(chances[row].argmax())
            rows.append((chances[row, token], tree.alignment[row], tree.states[row]))
            if token == vocabulary.end or len(tokens) == limit:
                scores, alignment, states = map(np.array, zip(*rows, strict=True))
                text = vocabulary.decode(tokens)
                return Attempt(text, tokens, scores, alignment, states, token == vocabulary.end)
            tokens.append(token)
            if row == -1 or guessed[row + 1] != token:
                break
        tree.truncate(len(tokens) - 1)
        guessed = _continuation(tokens, draft)[: limit - len(tokens)]
        chances = tree.extend([token, *guessed])


def _continuation(tokens: Sequence[int], draft: Sequence[int]) -> list[int]:
    """What follows in the draft, from the nearest place where it has the last token."""
    places = [n + 1 for n, token in enumerate(draft) if token == tokens[-1]]
    place = min(places, key=lambda n: abs(n - len(tokens)), default=len(draft))
    return list(draft[place:])
