"""Checking that a text covers its speech once, with nothing left out and nothing written twice.

Some of the decoder's attention heads follow the speech as it is written, which places each token
in time. Whisper's own probabilities do not show these faults: it skips and loops with confidence.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from kowairo.interfaces import Samples
from kowairo_plugins.whisper.beam import Attempt
from kowairo_plugins.whisper.loudness import PER_SECOND, Loudness
from kowairo_plugins.whisper.vocabulary import Vocabulary

_A_TOKEN, _A_LETTER = 30, 5  # A token covers up to this many sounding frames, and more a letter.
_SHORTEST_TOKEN = 4  # A token that is truly said again lies at least this many frames later.
_SHORTEST_WORD = 12  # A cut leaves at least this many sounding frames on each side.
_SLACK = 5  # A token may be placed this many frames away from its sound.


class Coverage:
    """How an attempt's words lie along the speech."""

    def __init__(self, attempt: Attempt, vocabulary: Vocabulary, loudness: Loudness) -> None:
        self.vocabulary = vocabulary
        self._loudness, sounding = loudness, loudness.sounding
        words = [n for n, token in enumerate(attempt.tokens) if vocabulary.is_word(token)]
        # Much of the attention rests on a few silent frames, which say nothing about time.
        near = np.convolve(sounding, np.ones(2 * _SLACK + 1))[_SLACK:-_SLACK] > 0
        attention = attempt.alignment[words, : len(sounding)] * near
        self.focus = float(attention.sum(1).mean()) if words else 0.0
        """The share of the words' attention that fell on the speech."""
        spoken = [vocabulary.pieces[attempt.tokens[n]] for n in words]
        self.echoes = [words[n] for n in _echoes(spoken, attention.argmax(1))]
        """The places in the text of the tokens that write the same sound a second time."""
        places = _in_order(attention)
        # However short a word is, no token beyond a long pause accounts for it.
        skipped = [
            island
            for island in loudness.islands()
            if len(island) > _SHORTEST_WORD
            and not any(island[0] - _SLACK <= place <= island[-1] + _SLACK for place in places)
        ]
        edges = pairwise([0, *places, len(sounding)])
        letters = pairwise([0, *map(_letters, spoken), 0])
        self._gaps = []
        for (start, end), beside in zip(edges, letters, strict=True):
            excess = int(sounding[start:end].sum()) - _A_TOKEN - _A_LETTER * max(beside)
            alone = sum(len(island) for island in skipped if start <= island[0] < end)
            self._gaps.append((max(excess, alone), start, end))
        self.missed_s = sum(max(0, excess) for excess, *_ in self._gaps) / PER_SECOND
        """For how long speech sounds with no token to account for it."""

    def cut(self) -> int | None:
        """The frame of the pause at which to divide the speech so that more of it is heard."""
        sounding = np.flatnonzero(self._loudness.sounding)
        if len(sounding) <= 2 * _SHORTEST_WORD + 1:
            return None
        first, last = int(sounding[_SHORTEST_WORD]), int(sounding[-_SHORTEST_WORD])
        if self.missed_s:
            _, start, end = max(self._gaps)
            first, last = max(first, start - _SLACK), min(last, end + _SLACK)
        return self._loudness.pause(first, last)[0]


def _in_order(attention: Samples) -> list[int]:
    """A frame for each token, never going back, with the most attention in all (Viterbi)."""
    totals, best = [], np.zeros(attention.shape[1])
    for row in np.log(attention + 1e-4):
        totals.append(best + row)
        best = np.maximum.accumulate(totals[-1])
    frames = [attention.shape[1]]
    for total in reversed(totals):
        frames.append(int(total[: frames[-1] + 1].argmax()))
    return frames[:0:-1]


def _echoes(tokens: list[bytes], frames: NDArray[np.intp]) -> list[int]:
    """The tokens of every run that repeats the run before it without moving on in the speech."""
    found: set[int] = set()
    for start in range(1, len(tokens)):
        for size in range(1, min(start, len(tokens) - start) + 1):
            before, again = slice(start - size, start), slice(start, start + size)
            if tokens[start] == tokens[start - size] and tokens[before] == tokens[again]:
                if np.median(frames[again] - frames[before]) < _SHORTEST_TOKEN:
                    found.update(range(start, start + size))
                break
    # A doubled letter, as in まま, is often placed on one frame.
    return [n for n in sorted(found) if _letters(tokens[n]) > 1 or found & {n - 1, n + 1}]


def _letters(token: bytes) -> int:
    return len(token.decode(errors="ignore"))
