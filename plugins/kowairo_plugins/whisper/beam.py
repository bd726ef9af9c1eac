"""Free decoding with a narrow beam, which a draft of the text makes faster and never changes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from kowairo.interfaces import Samples
from kowairo_plugins.whisper.decoder import ROOT, TokenTree
from kowairo_plugins.whisper.drafts import Text, guesses

_WIDTH = 2
_MARGIN = 1.5
"""A text is dropped once its log probability is this far behind."""
_MERGED = 2
"""Of texts that end in this many equal tokens only the best is kept, as they will go on alike."""
_KEPT = 8  # Only this many tokens are considered after each text.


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
    tried: list[Text]
    """Every beginning that the search went on from, and last the result. It serves as a draft."""


@dataclass(frozen=True)
class _Step:
    """What the decoder gave after one text."""

    node: int
    chances: dict[int, float]
    """The likeliest next tokens, with their log probabilities."""
    alignment: Samples
    state: Samples


class _Steps(dict[Text, _Step]):
    """The texts that the decoder has been given so far."""

    def __init__(self, root: TokenTree) -> None:
        self._tree = root.fork()
        first = root.first.copy()
        first[root.vocabulary.suppressed_first] = -np.inf
        self._keep((), ROOT, first, row=-1)

    def take(self, texts: Sequence[Text]) -> None:
        """Run one pass over `texts`, each of which adds a token to a known or an earlier one."""
        nodes = {text: len(self._tree) + n for n, text in enumerate(texts)}
        parents = [nodes[t[:-1]] if t[:-1] in nodes else self[t[:-1]].node for t in texts]
        chances = self._tree.grow([text[-1] for text in texts], parents)
        for row, text in enumerate(texts):
            self._keep(text, nodes[text], chances[row], row)

    def _keep(self, text: Text, node: int, chances: Samples, row: int) -> None:
        chances[self._tree.vocabulary.suppressed] = -np.inf
        best = np.argpartition(chances, -_KEPT)[-_KEPT:]
        likeliest = dict(zip(best.tolist(), chances[best].tolist(), strict=True))
        self[text] = _Step(node, likeliest, self._tree.alignment[row], self._tree.states[row])


def decode(
    root: TokenTree,
    limit: int,
    draft: Sequence[Text] = (),
    banned: Collection[tuple[int, int]] = (),
) -> Attempt:
    """The likeliest text of up to `limit` tokens. `root` is left as it is.

    `banned` holds pairs of a place in the text and a token that must not stand there.
    """
    steps, end = _Steps(root), root.vocabulary.end
    live: list[tuple[float, Text]] = [(0.0, ())]
    closed: list[tuple[float, Text]] = []
    tried: list[Text] = []
    while live:
        if unknown := [text for _, text in live if text not in steps]:
            wanted = dict.fromkeys(more for text in unknown for more in guesses(text, draft))
            steps.take([text for text in wanted if len(text) <= limit])
        tried += [text for _, text in live]
        longer = [
            (score + chance, (*text, token))
            for score, text in live
            for token, chance in steps[text].chances.items()
            if (len(text), token) not in banned
        ]
        near = _survivors(longer)
        closed += [(score, text) for score, text in near if text[-1] == end or len(text) > limit]
        live = [one for one in near if one not in closed and one > max(closed, default=(-np.inf,))]
    _, text = max(closed)
    path = [steps[text[:n]] for n in range(len(text))]
    return Attempt(
        root.vocabulary.decode(text[:-1]),
        list(text[:-1]),
        np.array([step.chances[token] for step, token in zip(path, text, strict=True)], np.float32),
        np.array([step.alignment for step in path]),
        np.array([step.state for step in path]),
        text[-1] == end,
        [*tried, text[:-1]],
    )


def _survivors(texts: list[tuple[float, Text]]) -> list[tuple[float, Text]]:
    """The scored texts that stay in the beam."""
    by_ending: dict[Text, tuple[float, Text]] = {}
    least = max(texts)[0] - _MARGIN
    for score, text in sorted(texts, reverse=True):
        if score >= least:
            by_ending.setdefault(text[-_MERGED:], (score, text))
    return list(by_ending.values())[:_WIDTH]
