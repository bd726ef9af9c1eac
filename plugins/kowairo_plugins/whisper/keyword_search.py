"""Weighing the spellings of keywords with Whisper's decoder."""

import codecs
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kowairo.commands.keyword_hearing import UNHEARD, WindowTranscript
from kowairo.interfaces import RATE, Samples
from kowairo.language.scripts import UNSPACED
from kowairo_plugins.whisper.decoder import ROOT, TokenTree
from kowairo_plugins.whisper.drafts import Text
from kowairo_plugins.whisper.spectrogram import STEP
from kowairo_plugins.whisper.vocabulary import Vocabulary

_MOST_BRANCHES = 6  # More tokens than this make a pass noticeably slower.
_MOST_TOKENS = 14  # Nobody says more in a window, so the decoder is looping.
_TAIL_S = 0.3  # The encoder adds this much silence after the window.
_JITTER_S = 0.1  # The attention places a token to about this precision.
_MARKS = tuple(mark.encode() for mark in "。、.,!?！？…")


class _Branch(NamedTuple):
    """The beginning of a spelling, which ends at `node` of the token tree."""

    score: float
    tokens: Text
    node: int
    place: int
    """How many tokens of the transcript come before it."""


class SpellingSearch:
    """The searches in one language."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, pieces = vocabulary, vocabulary.pieces
        self._breaks = np.flatnonzero([not piece[:1].isalnum() for piece in pieces])
        self._closes = np.flatnonzero([piece.startswith(_MARKS) or not piece for piece in pieces])

    def at_start(self, tree: TokenTree, spellings: Sequence[Text], alone: bool) -> float:
        """The log probability that the text begins with a spelling, or is that `alone`."""
        prefixes = sorted({text[:n] for text in spellings for n in range(1, len(text) + 1)})
        nodes = {(): ROOT} | {prefix: number for number, prefix in enumerate(prefixes)}
        grown = tree.grow([p[-1] for p in prefixes], [nodes[p[:-1]] for p in prefixes])
        after = {(): tree.first} | dict(zip(prefixes, grown, strict=True))
        scores = [
            sum(after[text[:n]][token] for n, token in enumerate(text))
            + (_sum(after[text][self._closes]) if alone else self._word_ends(after[text]))
            for text in set(spellings)
        ]
        return _sum(np.array(scores))

    def anywhere(
        self, tree: TokenTree, keywords: Mapping[Text, str], length_s: float
    ) -> WindowTranscript:
        """Decode a window greedily, and weigh the spellings of `keywords` at every place in it.

        Wherever a spelling's first token has a chance, a branch follows it in the same passes.
        So a keyword gets a probability even if the transcript has another word there.
        """
        following: defaultdict[Text, set[int]] = defaultdict(set)
        for text in keywords:
            for n, token in enumerate(text):
                following[text[:n]].add(token)
        frames = round((length_s + _TAIL_S) * RATE / STEP)
        heard = {ROOT: (tree.first, _times(tree.alignment[-1:], frames)[0])}
        path: list[tuple[int, float]] = []
        found: defaultdict[tuple[str, int], list[float]] = defaultdict(list)
        branches: list[_Branch] = []
        tip: int | None = ROOT
        last_s = 0.0
        while tip is not None or branches:
            wanted: dict[tuple[int, int], int] = {}
            if tip is not None:
                scores, at_s = heard[tip]
                token = self._likeliest(scores, first=not path)
                # Past the window's edge, or back at an earlier word, the decoder only invents.
                lost = path and not last_s - _JITTER_S < at_s < length_s - _JITTER_S
                if not lost:
                    branches.append(_Branch(0.0, (), tip, len(path)))
                if lost or token == self._vocabulary.end or len(path) >= _MOST_TOKENS:
                    tip = None
                else:
                    path.append((token, float(scores[token])))
                    tip, last_s = wanted.setdefault((tip, token), len(tree)), at_s
            steps = [
                (score, token, old)
                for old in branches
                for token in following[old.tokens]
                if (score := old.score + float(heard[old.node][0][token])) > UNHEARD
            ]
            branches = []
            for score, token, old in sorted(steps, reverse=True)[:_MOST_BRANCHES]:
                node = wanted.setdefault((old.node, token), len(tree) + len(wanted))
                branches.append(_Branch(score, (*old.tokens, token), node, old.place))
            if wanted:
                parents, tokens = zip(*wanted, strict=True)
                rows = zip(tree.grow(tokens, parents), _times(tree.alignment, frames), strict=True)
                heard = dict(zip(wanted.values(), rows, strict=True))
            for whole in (branch for branch in branches if branch.tokens in keywords):
                ends = self._word_ends(heard[whole.node][0])
                found[keywords[whole.tokens], whole.place].append(whole.score + ends)
        # The spellings of a keyword at one place share its probability.
        sums = sorted((_sum(np.array(scores)), word) for (word, _), scores in found.items())
        return WindowTranscript(*self._characters(path), {word: score for score, word in sums})

    def _likeliest(self, scores: Samples, first: bool) -> int:
        allowed = scores.copy()
        allowed[self._vocabulary.suppressed] = -np.inf
        if first:
            allowed[self._vocabulary.suppressed_first] = -np.inf
        return int(allowed.argmax())

    def _word_ends(self, following: Samples) -> float:
        """Where words are spaced, the word must end here too: "help" is not in "helper"."""
        return 0.0 if self._vocabulary.language in UNSPACED else _sum(following[self._breaks])

    def _characters(self, path: Sequence[tuple[int, float]]) -> tuple[str, list[float]]:
        """The text and its scores. A character of several tokens has the score of its last."""
        decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        pieces = [(decoder.decode(self._vocabulary.pieces[token]), score) for token, score in path]
        return "".join(text for text, _ in pieces), [score for text, score in pieces for _ in text]


def _sum(scores: Samples) -> float:
    """The logarithm of a sum of probabilities, from their logarithms."""
    return float(np.log(np.exp(scores).sum() + 1e-12))


def _times(alignment: Samples, frames: int) -> list[float]:
    """For each row of attention, the second at which half of it is spent."""
    spent = np.cumsum(alignment[:, :frames], axis=1)
    return [int(frame) * STEP / RATE for frame in (spent < spent[:, -1:] / 2).sum(1)]
