"""Networks of HMM states for the decoder: word loops, phrase lists and single sentences."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from kowairo.errors import KowairoError
from kowairo.hmm.model import AcousticModel, Floats, Integers

START, END = 0, 1
NOTHING = -1
PAUSE = "sp"

Pronunciation = tuple[str, ...]
_Exits = list[tuple[int, float]]  # nodes from which a path may go on, with log weights


@dataclass(frozen=True)
class Graph:
    """A node emits one frame in an HMM state, or is a junction, which takes no time.

    Paths lead from the junction START to the junction END, never over two junctions in a row.
    """

    states: Integers
    """The HMM state of each node, or NOTHING for a junction."""
    offsets: Integers
    """Node n's arcs to emitting nodes start at [2 * n], and those to junctions at [2 * n + 1]."""
    targets: Integers
    weights: Floats
    labels: Integers
    """What an arc adds to the output, or NOTHING."""


def word_loop(model: AcousticModel, words: Sequence[Pronunciation], penalty: float) -> Graph:
    """Any words in any order, each at a log weight of `penalty`. The output is their indices."""
    builder = _Builder(model)
    hub = builder.junction(builder.opening())
    builder.connect(builder.phone(PAUSE, [(hub, 0)]), hub)
    builder.tree(words, [(hub, penalty)], hub)
    return builder.closed([(hub, 0)])


def phrase_list(model: AcousticModel, phrases: Sequence[Pronunciation]) -> Graph:
    """Exactly one of the phrases. The output is its index."""
    builder = _Builder(model)
    before, after = builder.junction(builder.opening()), builder.junction([])
    builder.tree(phrases, [(before, 0)], after)
    return builder.closed([(after, 0)])


def sentence(model: AcousticModel, phones: Pronunciation) -> Graph:
    """For forced alignment. The output is the HMM states that the path enters."""
    builder = _Builder(model, label_states=True)
    exits = builder.opening()
    for name in phones:
        exits = builder.phone(name, exits)
    return builder.closed(exits)


class _Builder:
    def __init__(self, model: AcousticModel, label_states: bool = False) -> None:
        self._model, self._label_states = model, label_states
        self._states = [NOTHING, NOTHING]
        self._arcs: list[tuple[int, int, float, int]] = []

    def opening(self) -> _Exits:
        return self.phone(PAUSE, self.phone("silB", [(START, 0)]))

    def junction(self, exits: _Exits) -> int:
        self._states.append(NOTHING)
        self.connect(exits, len(self._states) - 1)
        return len(self._states) - 1

    def connect(self, exits: _Exits, target: int, label: int = NOTHING) -> None:
        entered = self._states[target] if self._label_states else label
        for source, weight in exits:
            if max(self._states[source], self._states[target]) != NOTHING:
                self._arcs.append((source, target, weight, entered if source != target else label))

    def phone(self, name: str, exits: _Exits) -> _Exits:
        """Append a phone, and return its exits. A pause can be skipped."""
        if name not in self._model.phones:
            raise KowairoError(f"the acoustic model has no phone {name!r}; use jnas-mono")
        phone, before = self._model.phones[name], len(self._states) - 1
        self._states += phone.states
        onward = list(exits) if name == PAUSE else []
        for origin, row in enumerate(phone.transitions.tolist()[:-1]):
            sources = [(before + origin, 0.0)] if origin else exits
            for target, probability in enumerate(row):
                if target and probability > 0:
                    moved = [(node, weight + math.log(probability)) for node, weight in sources]
                    if target < len(row) - 1:
                        self.connect(moved, before + target)
                    elif origin:
                        onward += moved
        return onward

    def tree(self, words: Sequence[Pronunciation], exits: _Exits, end: int) -> None:
        """Append words that share the nodes of the phones with which they begin."""
        waiting: list[tuple[int, Iterable[int], _Exits]] = [
            (0, sorted(range(len(words)), key=words.__getitem__), exits)
        ]
        while waiting:
            depth, indices, exits = waiting.pop()
            for following, group in groupby(indices, lambda n: words[n][depth : depth + 1]):  # noqa: B023
                if following:
                    waiting.append((depth + 1, list(group), self.phone(following[0], exits)))
                else:
                    self.connect(exits, end, next(group))  # The first homophone wins.

    def closed(self, exits: _Exits) -> Graph:
        self.connect(self.phone("silE", self.phone(PAUSE, exits)), END)
        states, arcs = np.array(self._states, np.int32), np.array(self._arcs)
        keys = 2 * arcs[:, 0] + (states[arcs[:, 1].astype(int)] == NOTHING)
        order = np.argsort(keys, kind="stable")
        offsets = np.searchsorted(keys[order], np.arange(2 * len(states) + 1)).astype(np.int32)
        _, targets, weights, labels = arcs[order].T
        return Graph(
            states,
            offsets,
            targets.astype(np.int32),
            weights.astype(np.float32),
            labels.astype(np.int32),
        )
