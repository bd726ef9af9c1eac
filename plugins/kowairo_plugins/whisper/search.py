"""A beam search for the likeliest texts that a constraint allows.

The constraint knows only lower-case letters and digits, so Whisper is free to choose case, spaces
and punctuation. The first pass scores drafts of the answer. They set a bar that few other
beginnings clear, so most searches end within a pass or two.
"""

import heapq
import math
import unicodedata
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kowairo.interfaces import Constraint, Hypothesis, Samples
from kowairo_plugins.whisper.decoder import ROOT, Indices, TokenTree
from kowairo_plugins.whisper.sentences import ending, full_stop, written
from kowairo_plugins.whisper.vocabulary import Vocabulary

_WIDTH = 6
"""The most beginnings that one pass continues."""
_BEHIND_ALLOWED = 4.0
"""How far, in log probability, a beginning may lag behind an allowed one that is as long."""
_BEHIND_HEARD, _BEHIND_SURE = 12.0, 3.0
"""How far it may lag behind the free transcript, and behind one that is beyond doubt."""
_DOUBT = 3.0
"""The lag that is allowed grows by this many times the transcript's negative log probability."""
_TOKENS_TRIED = 24
_SPARE_PASSES = 4

_Tokens = tuple[int, ...]


@dataclass(frozen=True)
class _Beginning:
    score: float
    tokens: _Tokens
    letters: bytes
    """What the constraint has read, and any bytes of a character that is not yet whole."""
    states: frozenset[Hashable]
    pending: bytes = b""


class _Spelling:
    """A vocabulary's tokens as a constraint reads them."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.letters = list(map(_folded, vocabulary.pieces))
        banned = {vocabulary.end, *vocabulary.suppressed.tolist()}
        groups: dict[bytes, list[int]] = {}
        for token, letters in enumerate(self.letters):
            if token not in banned:
                groups.setdefault(_opening(letters), []).append(token)
        self._groups = {opening: np.array(tokens) for opening, tokens in groups.items()}

    def opening_with(self, characters: Sequence[str]) -> Indices:
        """The tokens that begin with one of `characters` or a part of it, or have no letters."""
        whole = [character.encode() for character in characters]
        openings = {b"", *(one[:n] for one in whole for n in range(1, len(one) + 1))}
        return np.concatenate([self._groups[key] for key in openings & self._groups.keys()])

    @property
    def continuing(self) -> Indices:
        """The tokens that begin in the middle of a character."""
        return self._groups[b"\x80"]


_spelling = lru_cache(8)(_Spelling)


def search(
    tree: TokenTree, constraint: Constraint, heard: str, drafts: Sequence[str]
) -> list[Hypothesis]:
    """The transcript `heard`, the `drafts`, and any allowed texts that score about as well."""
    own, *others = (_tokens(tree.vocabulary, text, tree.deepest - 2) for text in (heard, *drafts))
    scores, found = _Search(tree, constraint, full_stop(tree.vocabulary)).run(own, others)
    return [*found, *map(Hypothesis, (heard, *drafts), scores)]


def _tokens(vocabulary: Vocabulary, text: str, most: int) -> _Tokens:
    return tuple(vocabulary.encode(written(text, vocabulary.language))[:most])


class _Search:
    def __init__(self, tree: TokenTree, constraint: Constraint, stop: _Tokens) -> None:
        self._tree, self._constraint, self._stop = tree, constraint, stop
        self._spelling = _spelling(tree.vocabulary)
        self._nodes: dict[_Tokens, int] = {(): ROOT}
        self._after: dict[_Tokens, Samples] = {(): tree.first}
        self._scores: dict[_Tokens, float] = {(): 0.0}
        self._bar = np.full(1024, -np.inf)
        """For each length in bytes, the score that a beginning of that length must have."""

    def run(
        self, heard: _Tokens, drafts: Sequence[_Tokens]
    ) -> tuple[list[float], list[Hypothesis]]:
        given = [heard, *drafts]
        self._grow([text + self._stop for text in given])
        self._raise_bar(heard, min(_BEHIND_SURE - _DOUBT * self._closed(heard), _BEHIND_HEARD))
        for draft in drafts:
            self._raise_bar(draft, _BEHIND_ALLOWED)
        ready = [_Beginning(0.0, (), b"", frozenset([self._constraint.start]))]
        best: dict[tuple[bytes, bool], float] = {}
        waiting: list[_Beginning] = []
        found: dict[_Tokens, float] = {}
        for _ in range(len(heard) + _SPARE_PASSES):
            for beginning in ready:
                if self._ends(beginning) and beginning.tokens + self._stop in self._nodes:
                    found[beginning.tokens] = self._closed(beginning.tokens)
                    self._raise_bar(beginning.tokens, _BEHIND_ALLOWED)
                for longer in self._continued(beginning):
                    # Of the spellings of the same letters, only the best so far goes on.
                    key = longer.letters, longer.letters == beginning.letters
                    known = longer.tokens in self._nodes
                    if known or longer.score > best.get(key, -math.inf):
                        best[key] = max(longer.score, best.get(key, -math.inf))
                        ready_now = known and not self._lacks_stop(longer)
                        (ready if ready_now else waiting).append(longer)
            waiting = [one for one in waiting if self._margin(one) > 0]
            ready = heapq.nlargest(_WIDTH, waiting, key=self._margin)
            if not ready:
                break
            waiting = [one for one in waiting if one not in ready]
            self._grow([one.tokens + self._stop * self._ends(one) for one in ready])
        decode = self._tree.vocabulary.decode
        others = [Hypothesis(decode(t).strip(), s) for t, s in found.items() if t not in given]
        return list(map(self._closed, given)), others

    def _continued(self, beginning: _Beginning) -> Iterator[_Beginning]:
        spelling, chances = self._spelling, self._after[beginning.tokens]
        expected = [c for state in beginning.states for c in self._constraint.edges(state)]
        if not expected or len(beginning.tokens) + len(self._stop) + 1 >= self._tree.deepest:
            return
        tokens = spelling.continuing if beginning.pending else spelling.opening_with(expected)
        least = self._bar[min(len(beginning.letters) + 12, len(self._bar) - 1)] - beginning.score
        tokens = tokens[chances[tokens] > least]
        after_gap = beginning.tokens and not spelling.letters[beginning.tokens[-1]].strip(b".")
        for token in tokens[np.argsort(-chances[tokens])[:_TOKENS_TRIED]].tolist():
            letters = spelling.letters[token]
            if after_gap and not letters.strip(b"."):
                continue
            text = (beginning.pending + letters).decode(errors="surrogateescape")
            whole = text.rstrip(_STRAY_BYTES)
            pending = text[len(whole) :].encode(errors="surrogateescape")
            states = self._read(beginning.states, whole)
            if pending:
                states = frozenset(s for s in states if self._may_go_on(s, pending))
            if states:
                score = beginning.score + float(chances[token])
                read = beginning.letters + letters.replace(b".", b"")
                yield _Beginning(score, (*beginning.tokens, token), read, states, pending)

    def _read(self, states: frozenset[Hashable], text: str) -> frozenset[Hashable]:
        for character in text:
            edges = map(self._constraint.edges, states)
            onward = frozenset(edge[character] for edge in edges if character in edge)
            states = onward | states if character == "." else onward  # It may be a full stop.
        return states

    def _may_go_on(self, state: Hashable, pending: bytes) -> bool:
        return any(c.encode().startswith(pending) for c in self._constraint.edges(state))

    def _ends(self, beginning: _Beginning) -> bool:
        lettered = beginning.tokens and self._spelling.letters[beginning.tokens[-1]].strip(b".")
        whole = bool(lettered) and not beginning.pending
        return whole and any(map(self._constraint.accepts, beginning.states))

    def _lacks_stop(self, beginning: _Beginning) -> bool:
        return self._ends(beginning) and beginning.tokens + self._stop not in self._nodes

    def _margin(self, beginning: _Beginning) -> float:
        return beginning.score - float(self._bar[min(len(beginning.letters), len(self._bar) - 1)])

    def _raise_bar(self, text: _Tokens, slack: float) -> None:
        """A whole text is a competitor to every beginning, by what it had scored at that length."""
        length = 0
        for count, token in enumerate(text, 1):
            length += len(self._spelling.letters[token])
            bar = self._bar[: length + 1]
            np.maximum(bar, self._scores[text[:count]] - slack, out=bar)
        np.maximum(self._bar, self._closed(text) - slack, out=self._bar)

    def _closed(self, text: _Tokens) -> float:
        after, marked = self._after[text], self._after[text + self._stop]
        return self._scores[text] + ending(self._tree.vocabulary, after, marked)

    def _grow(self, texts: Sequence[_Tokens]) -> None:
        """Run the decoder once, on all the beginnings of `texts` that it has not seen."""
        new = sorted({text[:n] for text in texts for n in range(len(text) + 1)} - set(self._nodes))
        if not new:
            return
        self._nodes |= {prefix: len(self._tree) + n for n, prefix in enumerate(new)}
        rows = self._tree.grow([p[-1] for p in new], [self._nodes[p[:-1]] for p in new])
        for prefix, row in zip(new, rows, strict=True):
            self._after[prefix] = row
            self._scores[prefix] = self._scores[prefix[:-1]] + float(
                self._after[prefix[:-1]][prefix[-1]]
            )


_STRAY_BYTES = "".join(map(chr, range(0xDC80, 0xDD00)))


def _folded(piece: bytes) -> bytes:
    text = piece.decode(errors="surrogateescape").lower()
    kept = (c for c in text if c == "." or unicodedata.category(c)[0] in "LMN" or c in _STRAY_BYTES)
    return "".join(kept).encode(errors="surrogateescape")


def _opening(letters: bytes) -> bytes:
    """The bytes of the first character, or one stand-in for all that continue a character."""
    if not letters or letters[:1] == b".":
        return b""
    if 0x80 <= letters[0] < 0xC0:
        return b"\x80"
    return letters[: 1 + sum(letters[0] >= least for least in (0xC0, 0xE0, 0xF0))]
