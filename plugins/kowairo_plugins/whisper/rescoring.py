"""Asking the decoder about an utterance again: how likely given texts are, or a search."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kowairo.interfaces import Constraint, Hypothesis, Samples
from kowairo_plugins.whisper.decoder import ROOT, TokenTree
from kowairo_plugins.whisper.model import Model
from kowairo_plugins.whisper.spectrogram import LONGEST

UNSPACED = ("ja", "zh", "yue")
"""The languages that Whisper writes without spaces, and with full-width punctuation."""

_NODES_A_PASS = 256  # This bounds the memory of a pass.


class EncodedSpeech:
    """Some speech, ready for the decoder. Only its first 30 s are heard. For one thread."""

    def __init__(self, model: Model, samples: Samples) -> None:
        self.model, self.samples = model, samples[:LONGEST]
        self._roots: dict[str, TokenTree] = {}

    @cached_property
    def _memory(self) -> dict[str, Samples]:
        return self.model.memory(self.model.encoder.encode(self.samples))

    def tree(self, language: str) -> TokenTree:
        """A new tree with only the prompt for `language`."""
        if language not in self._roots:
            self._roots[language] = TokenTree(self.model, self._memory, language)
        return self._roots[language].fork()

    def score(self, texts: Sequence[str], language: str) -> list[float]:
        """The log probability that each text is the whole utterance, with any closing mark."""
        root = self.tree(language)
        stop = root.vocabulary.encode("。" if language in UNSPACED else ".")
        spelled = [(*root.vocabulary.encode(written(text, language)), *stop) for text in texts]
        scores: dict[tuple[int, ...], float] = {}
        batch: list[tuple[int, ...]] = []
        nodes: set[tuple[int, ...]] = set()
        for tokens in sorted({tokens for tokens in spelled if len(tokens) <= root.deepest}):
            batch.append(tokens)
            nodes.update(tokens[:n] for n in range(1, len(tokens) + 1))
            if len(nodes) >= _NODES_A_PASS:
                scores |= _score(root.fork(), batch, sorted(nodes))
                batch, nodes = [], set()
        if batch:
            scores |= _score(root.fork(), batch, sorted(nodes))
        return [scores.get(tokens, -np.inf) for tokens in spelled]

    def search(self, constraint: Constraint, language: str) -> Sequence[Hypothesis]:
        """The likeliest texts that the constraint allows, the best first."""
        from kowairo_plugins.whisper.search import search

        return search(self.tree(language), constraint)


def written(text: str, language: str) -> str:
    """`text` as Whisper would begin it, and without its closing marks."""
    text = text.strip().rstrip("。.!?！？、,… ")
    return text if language in UNSPACED else f" {text[:1].upper()}{text[1:]}"


def _score(
    tree: TokenTree, texts: list[tuple[int, ...]], prefixes: list[tuple[int, ...]]
) -> dict[tuple[int, ...], float]:
    """Score `texts`, each of which ends in a full stop, in one pass over their sorted `prefixes`.

    The full stop stands for every closing mark: the text is as likely to end after any of them.
    """
    node = {(): ROOT} | {prefix: number for number, prefix in enumerate(prefixes)}
    grown = tree.grow([p[-1] for p in prefixes], [node[p[:-1]] for p in prefixes])
    after = {(): tree.first} | dict(zip(prefixes, grown, strict=True))
    end, scores = tree.vocabulary.end, {}
    for text in texts:
        words = text[:-1]
        marked = np.logaddexp.reduce(after[words][tree.vocabulary.closing]) + after[text][end]
        closed = np.logaddexp(marked, after[words][end])
        scores[text] = float(sum(after[words[:n]][token] for n, token in enumerate(words)) + closed)
    return scores
