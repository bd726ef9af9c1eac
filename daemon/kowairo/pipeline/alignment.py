"""How well texts fit the phone probabilities that a recogniser gives. NumPy only."""

from collections.abc import Mapping, Sequence

import numpy as np

from kowairo.interfaces import Samples

PAUSE = "pau"

_WORST = 8.0  # the most that one frame can count against a phone
_UNKNOWN = 4.0  # what it counts against a rare phone that the recogniser has no probability of
_LIKE = {"v": "b", "ty": "ch", "dy": "j", "fy": "hy", "kw": "k", "gw": "g"}
_LIKE |= {vowel.upper(): vowel for vowel in "aiueo"}


def chain(phones: Sequence[str]) -> list[str]:
    """The reader's phones as links that take a frame or more. A pause may be passed over."""
    links = [PAUSE]
    for phone in phones:
        if phone != PAUSE:  # two frames at least, but for an unvoiced vowel
            links += [_LIKE.get(phone, phone)] * (1 if phone in ("I", "U") else 2)
        if phone in ("a", "i", "u", "e", "o", "N"):
            links.append(PAUSE)
    return links if links[-1] == PAUSE else [*links, PAUSE]


def support(chains: Sequence[list[str]], probabilities: Mapping[str, Samples]) -> Samples:
    """The log probability of each chain's best alignment, less that of each frame's best phone.

    The chains are laid end to end, so that one Viterbi pass aligns them all.
    """
    logs = np.array(list(probabilities.values())).T
    costs = np.maximum(logs - logs.max(axis=1, keepdims=True), -_WORST)
    costs = np.pad(costs, ((0, 0), (0, 1)), constant_values=-_UNKNOWN)
    known = {name: column for column, name in enumerate(probabilities)}
    columns = np.array([known.get(name, -1) for links in chains for name in links])
    ends = np.cumsum([len(links) for links in chains]) - 1
    starts = np.append(0, ends[:-1] + 1)
    step = np.zeros(len(columns), np.float32)
    step[starts] = -np.inf
    skip = np.where(np.roll(columns == known[PAUSE], 1), step + np.roll(step, 1), -np.inf)
    padded = np.full(len(columns) + 2, -np.inf, np.float32)
    scores = padded[2:]
    scores[starts] = 0
    for frame in costs:
        np.maximum(scores, np.maximum(padded[1:-1] + step, padded[:-2] + skip), out=scores)
        scores += frame[columns]
    return np.maximum(scores[ends], scores[np.maximum(ends - 1, starts)])
