"""Asking the decoder about an utterance again: how likely given texts are, or a search."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kowairo.interfaces import RATE, Constraint, Hypothesis, Samples
from kowairo_plugins.whisper.beam import decode
from kowairo_plugins.whisper.decoder import ROOT, TokenTree, log_softmax
from kowairo_plugins.whisper.encoder import EncoderPass
from kowairo_plugins.whisper.layers import Memory
from kowairo_plugins.whisper.loudness import Loudness
from kowairo_plugins.whisper.model import WhisperNetwork
from kowairo_plugins.whisper.search import search
from kowairo_plugins.whisper.sentences import ending, full_stop, written
from kowairo_plugins.whisper.spectrogram import LONGEST

# Whisper writes Chinese in simplified characters if the text before it was.
_CONTEXTS = {"zh": "以下是普通话的句子。"}
_TOKENS_A_SECOND, _MOST_TOKENS = 14, 220
_NODES_A_PASS = 256  # This bounds the memory of a pass.
_LONGEST_CONTEXT = 160  # In tokens, so that the longest transcript fits into the 448 positions.


class EncodedSpeech:
    """Some speech, ready for the decoder. Only its first 30 s are heard. For one thread."""

    def __init__(self, model: WhisperNetwork, samples: Samples, remember: bool = True) -> None:
        """With `remember`, the encoder's pass is shared with others who have the same samples."""
        self.model, self.samples = model, samples[:LONGEST]
        self.limit = min(_MOST_TOKENS, 10 + round(_TOKENS_A_SECOND * len(self.samples) / RATE))
        """The most tokens that its transcript may have."""
        encoder = model.encoder
        self.encoded = (
            encoder.encode(self.samples) if remember else EncoderPass(encoder, self.samples)
        )
        self._memory: Memory | None = None
        self._roots: dict[tuple[str, str], TokenTree] = {}

    @property
    def memory(self) -> Memory:
        """What the decoder's cross-attention reads."""
        # Before Python 3.12, a cached property would let only one lane at a time encode.
        self._memory = self._memory or self.model.memory(self.encoded)
        return self._memory

    @cached_property
    def loudness(self) -> Loudness:
        """Where it sounds and where it pauses."""
        return Loudness(self.samples)

    def frames(self, block: int) -> Samples | None:
        """The output of one of Whisper small's encoder blocks, or None for another model."""
        return self.encoded.frames(block) if self.model.size == "small" else None

    def tree(self, language: str, hint: str = "") -> TokenTree:
        """A new tree with only the prompt for `language`, as if `hint` had been said before."""
        return self._root(language, _CONTEXTS.get(language, "") + (hint and f" {hint}")).fork()

    def languages(self, expected: str) -> tuple[dict[str, float], float]:
        """The log probability of each language, and the probability of no speech.

        They come from the prompt's pass for the `expected` language, but do not depend on it.
        """
        tree = self._root(expected, "")
        [heard] = log_softmax(self.model.logits(tree.opening, ["special"]))
        *spoken, nothing = heard.tolist()
        return dict(zip(self.model.tokens.table.languages, spoken, strict=True)), math.exp(nothing)

    def _root(self, language: str, context: str) -> TokenTree:
        if (language, context) not in self._roots:
            vocabulary = self.model.vocabulary(language)
            tokens = vocabulary.official[vocabulary.encode(context)].tolist() if context else []
            root = TokenTree(self.model, self.memory, language, tokens[:_LONGEST_CONTEXT])
            self._roots[language, context] = root
        return self._roots[language, context]

    def score(self, texts: Sequence[str], language: str) -> list[float]:
        """The log probability that each text is the whole utterance, with any closing mark."""
        return [sum(scores) for scores in self.token_scores(texts, language)]

    def token_scores(
        self, texts: Sequence[str], language: str, hint: str = ""
    ) -> list[list[float]]:
        """For each text, the log probability of each of its tokens and of its end.

        The words of `hint` are in the prompt, so Whisper writes them readily if they were said.
        """
        root = self.tree(language, hint)
        stop = full_stop(root.vocabulary)
        spelled = [(*root.vocabulary.encode(written(text, language)), *stop) for text in texts]
        scores: dict[tuple[int, ...], list[float]] = {}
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
        return [scores.get(tokens, [-np.inf]) for tokens in spelled]

    def reread(self, language: str, hint: str, draft: str) -> str:
        """The transcript if the words of `hint` are expected. A good `draft` saves time."""
        root = self.tree(language, hint)
        drafted = (*root.vocabulary.encode(written(draft, language)), *full_stop(root.vocabulary))
        beginnings = [drafted[:n] for n in range(1, len(drafted) + 1)]
        attempt = decode(root, self.limit, [*beginnings, drafted])
        return attempt.text.strip() if attempt.ended else ""

    def search(
        self, constraint: Constraint, language: str, heard: str, drafts: Sequence[str], hint: str
    ) -> list[Hypothesis]:
        """The transcript `heard`, the `drafts`, and any allowed texts that score about as well."""
        return search(self.tree(language, hint), constraint, heard, drafts)


def _score(
    tree: TokenTree, texts: list[tuple[int, ...]], prefixes: list[tuple[int, ...]]
) -> dict[tuple[int, ...], list[float]]:
    """Score `texts`, each of which ends in a full stop, in one pass over their sorted `prefixes`.

    The full stop stands for every closing mark: the text is as likely to end after any of them.
    """
    node = {(): ROOT} | {prefix: number for number, prefix in enumerate(prefixes)}
    grown = tree.grow([p[-1] for p in prefixes], [node[p[:-1]] for p in prefixes])
    after = {(): tree.first} | dict(zip(prefixes, grown, strict=True))
    scores = {}
    for text in texts:
        words = text[:-1]
        closed = ending(tree.vocabulary, after[words], after[text])
        scores[text] = [*(float(after[words[:n]][token]) for n, token in enumerate(words)), closed]
    return scores
