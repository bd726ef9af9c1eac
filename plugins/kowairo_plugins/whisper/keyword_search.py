"""Weighing keywords at every place in a window's transcript.

The window is decoded greedily. Wherever the first token of a keyword has a chance, a branch
follows that keyword's tokens in the same passes. So a keyword gets a probability even if the
transcript has another word there, as it often does for a name or a shout.
"""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from kowairo.commands.keyword_hearing import Sighting, WindowTranscript
from kowairo.interfaces import RATE, Samples
from kowairo_plugins.whisper.decoder import ROOT, TokenTree
from kowairo_plugins.whisper.spectrogram import STEP
from kowairo_plugins.whisper.vocabulary import Vocabulary

_FLOOR = -8.0  # A branch is given up below this log probability.
_MOST_BRANCHES = 6  # More tokens than this make a pass noticeably slower.
_MOST_TOKENS = 16  # Nobody says more in a window, so the decoder is looping.
_TAIL_S = 0.3  # The encoder adds this much silence after the window.
_JITTER_S = 0.1  # The attention places a token to about this precision.


@dataclass
class _Trie:
    """The spellings that begin with some tokens."""

    keyword: str | None = None
    children: dict[int, "_Trie"] = field(default_factory=dict)


@dataclass(frozen=True)
class _Branch:
    """The beginning of a keyword, which ends at `node` of the token tree."""

    rest: _Trie
    node: int
    score: float
    start_s: float
    last_s: float


class KeywordSearch:
    """The search in one language. `spellings` maps each way of writing a keyword to it."""

    def __init__(self, vocabulary: Vocabulary, spellings: Mapping[str, str]) -> None:
        self._vocabulary, self._trie = vocabulary, _Trie()
        for spelling, keyword in spellings.items():
            trie = self._trie
            for token in vocabulary.encode(spelling):
                trie = trie.children.setdefault(token, _Trie())
            trie.keyword = keyword
        self._spaced = any(spelling.startswith(" ") for spelling in spellings)
        self._joining = np.array([piece[:1].isalnum() for piece in vocabulary.pieces])

    def hear(self, tree: TokenTree, share: float, length_s: float) -> WindowTranscript:
        """Search a new `tree` for a window of `length_s` seconds."""
        frames = round((length_s + _TAIL_S) * RATE / STEP)
        heard = {ROOT: (tree.first, _times(tree.alignment[-1:], frames)[0])}
        path: list[tuple[int, float, float]] = []
        sightings: list[Sighting] = []
        branches: list[_Branch] = []
        tip: int | None = ROOT
        end_s = 0.0
        while tip is not None or branches:
            wanted: dict[tuple[int, int], int] = {}
            if tip is not None:
                scores, end_s = heard[tip]
                token = self._likeliest(scores, first=not path)
                # Past the window's edge, or back at an earlier word, the decoder only invents.
                lost = path and not path[-1][2] - _JITTER_S < end_s < length_s - _JITTER_S
                if not lost:
                    branches.append(_Branch(self._trie, tip, 0.0, end_s, end_s))
                if lost or token == self._vocabulary.end or len(path) >= _MOST_TOKENS:
                    tip = None
                else:
                    path.append((token, float(scores[token]), end_s))
                    tip = wanted.setdefault((tip, token), len(tree))
            steps = [
                (score, token, branch)
                for branch in branches
                for token in branch.rest.children
                if (score := branch.score + float(heard[branch.node][0][token])) > _FLOOR
            ]
            branches = []
            for score, token, old in sorted(steps, key=lambda step: -step[0])[:_MOST_BRANCHES]:
                node = wanted.setdefault((old.node, token), len(tree) + len(wanted))
                rest, last_s = old.rest.children[token], heard[old.node][1]
                branches.append(_Branch(rest, node, score, old.start_s, last_s))
            if wanted:
                parents, tokens = zip(*wanted, strict=True)
                rows = zip(tree.grow(tokens, parents), _times(tree.alignment, frames), strict=True)
                heard = dict(zip(wanted.values(), rows, strict=True))
            sightings += [self._sighting(b, *heard[b.node]) for b in branches if b.rest.keyword]
        return self._hearing(path, end_s, share, sightings)

    def _likeliest(self, scores: Samples, first: bool) -> int:
        allowed = scores.copy()
        allowed[self._vocabulary.suppressed] = -np.inf
        if first:
            allowed[self._vocabulary.suppressed_first] = -np.inf
        return int(allowed.argmax())

    def _sighting(self, branch: _Branch, following: Samples, next_s: float) -> Sighting:
        """Where words are spaced, the word must end here too: "help" is not in "helper"."""
        score = branch.score
        if self._spaced:
            score += float(np.log(np.exp(following[~self._joining]).sum() + 1e-9))
        return Sighting(branch.rest.keyword or "", score, branch.start_s, branch.last_s, next_s)

    def _hearing(
        self,
        path: list[tuple[int, float, float]],
        end_s: float,
        share: float,
        sightings: list[Sighting],
    ) -> WindowTranscript:
        """A character may take several tokens. It is given the time and score of its last."""
        decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        characters = [
            (character, score, at_s)
            for token, score, at_s in path
            for character in decoder.decode(self._vocabulary.pieces[token])
        ]
        text = "".join(character for character, _, _ in characters)
        times = [*(at_s for _, _, at_s in characters), end_s]
        scores = [score for _, score, _ in characters]
        return WindowTranscript(self._vocabulary.language, share, text, times, scores, sightings)


def _times(alignment: Samples, frames: int) -> list[float]:
    """For each row of attention, the second at which half of it is spent."""
    spent = np.cumsum(alignment[:, :frames], axis=1)
    return [int(frame) * STEP / RATE for frame in (spent < spent[:, -1:] / 2).sum(1)]
