"""How well texts fit the phone probabilities that a recogniser gives, without Numba."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np
from rapidfuzz.distance import Levenshtein

from kowairo.interfaces import Samples

PAUSE = "pau"
"""No new phone: silence, or the blank of connectionist temporal classification."""

_FLOOR = 1e-6  # of a phone's probability in a frame, and that of a phone that has none
_LIKE = {"v": "b", "ty": "ch", "dy": "j", "fy": "hy", "kw": "k", "gw": "g"}
_LIKE |= {vowel.upper(): vowel for vowel in "aiueo"}


def audible(phones: Sequence[str]) -> list[str]:
    """The reader's phones that can be told apart. A call may be drawn out or cut short."""
    kept = [_LIKE.get(phone, phone) for phone in phones if phone != PAUSE]
    while len(kept) > 1 and kept[-1] in ("cl", kept[-2]):
        kept.pop()
    return kept


def likeliest(probabilities: Mapping[str, Samples]) -> list[str]:
    """The phones that are heard if each frame is taken at its word."""
    names, best = list(probabilities), np.argmax(list(probabilities.values()), axis=0)
    return [names[index] for index, _ in groupby(best) if names[index] != PAUSE]


def one_change(text: list[str], other: list[str]) -> list[list[str]]:
    """`text` with one of the stretches in which it differs from `other` taken from there."""
    return [
        text[: edit.src_start] + other[edit.dest_start : edit.dest_end] + text[edit.src_end :]
        for edit in Levenshtein.opcodes(text, other)
        if edit.tag != "equal"
    ]


def other_endings(text: list[str]) -> list[list[str]]:
    """What turns a Japanese request into a remark: 止まって into 止まった or 止まってる."""
    changed = [[*text[:-1], vowel] for vowel in "aiueo" if [vowel] != text[-1:]]
    return [*changed, *([*text, *more] for more in ("ru", "ta", "na", "N")), text[:-2]]


def ctc_scores(texts: Sequence[Sequence[str]], probabilities: Mapping[str, Samples]) -> Samples:
    """The log probability of each of the `audible` texts, over all of its alignments.

    A text is a chain with a pause, which may be passed over, between any two phones. The chains
    are laid end to end, so that one pass of the forward algorithm sums them all.
    """
    known = {name: column for column, name in enumerate(probabilities)}
    frames = np.exp(np.array(list(probabilities.values()), np.float64).T)
    frames = np.pad(frames, ((0, 0), (0, 2))) + ([_FLOOR] * (len(known) + 1) + [0])
    unknown, gap, pause = len(known), len(known) + 1, known[PAUSE]
    links, lengths = [], np.array([2 * len(text) + 3 for text in texts])
    for text in texts:
        links += [gap, gap, pause, *(n for p in text for n in (known.get(p, unknown), pause))]
    columns, ends = np.array(links), np.cumsum(lengths)
    starts, skip = ends - lengths, columns[2:] != columns[:-2]
    sums, totals = np.zeros(len(columns)), np.zeros(len(texts))
    sums[starts + 2] = 1
    for number, frame in enumerate(frames, 1):
        sums[2:] += sums[1:-1] + sums[:-2] * skip
        sums *= frame[columns]
        if number % 16 == 0:  # before anything underflows
            scales = np.maximum.reduceat(sums, starts)
            sums /= np.repeat(scales, lengths)
            totals += np.log(scales)
    return (totals + np.log(sums[ends - 1] + sums[ends - 2] + 1e-300)).astype(np.float32)
