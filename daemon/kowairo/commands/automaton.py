"""Walking a tree of templates one character at a time.

States are made as they are reached, so the work follows the utterance and not the number of
sentences in the tree. An automaton serves one utterance in one thread.
"""

import heapq
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from typing import Any

from kowairo.commands.grammar import (
    AnyOrder,
    Choice,
    Index,
    Key,
    LongRange,
    Node,
    Option,
    Options,
    Series,
)

_MOST_BEHIND = 6
"""The most edits by which a place may lag behind the best, in the search for the nearest key."""

_Rest = tuple[Node, Any] | None
"""What is still to be said: a node and the rest after it, or None."""
_Place = tuple[Index, str, _Rest] | None
"""An index, how much of a key has been read, and the rest. None is the end of a sentence."""
Passed = tuple[Option, ...]
Places = dict[_Place, Passed]
"""Where a walk may be, each place with the options that were passed on the way there."""
_Beam = dict[_Place, tuple[int, Passed]]
State = frozenset[_Place]


class Automaton:
    """The sentences of `root`, by one kind of key. It is a `Constraint` for a decoder."""

    def __init__(self, root: Node, key: Key, numbers: Sequence[float] = ()) -> None:
        """`numbers` are those in the transcript, which long ranges offer too."""
        self._key, self._numbers = key, numbers
        self._entered, self._moves = cache(self._enter), cache(self._find_moves)
        self._edges = cache(self._find_edges)
        self.first = self._entered((root, None))
        self.start: State = frozenset(self.first)

    def edges(self, state: State) -> dict[str, State]:
        """Each character that may come next, with the state that it leads to."""
        return self._edges(state)

    def accepts(self, state: State) -> bool:
        """Whether a sentence may end in this state."""
        return None in state

    def follow(self, key: str) -> tuple[Passed | None, bool]:
        """The options of the sentence with exactly this key, and whether a longer one follows."""
        places = reduce(self.step, key, self.first)
        return places.get(None), any(places)

    def following(self, places: Places) -> set[str]:
        """The characters that may come next."""
        return {c for place in places if place for c in place[0].following(place[1])}

    def step(self, places: Places, character: str) -> Places:
        """The places that `character` leads to."""
        reached: Places = {}
        for place, passed in places.items():
            if place:
                for onward, more in self._after(place, character).items():
                    reached.setdefault(onward, passed + more)
        return reached

    def nearest(self, key: str, width: int) -> Passed | None:
        """The options of the sentence whose key is the fewest edits away.

        It is a beam search, which follows `width` places in the tree at a time.
        """
        beam = self._with_omissions({at: (0, passed) for at, passed in self.first.items()}, width)
        for character in key:
            reached: _Beam = {place: (cost + 1, passed) for place, (cost, passed) in beam.items()}
            for place, (cost, passed) in beam.items():
                for expected, onward, more in self._moves(place):
                    _offer(reached, onward, cost + (expected != character), passed, more)
            beam = self._with_omissions(reached, width)
        # A sentence whose end was not heard is completed in the shortest way.
        for _ in range(_MOST_BEHIND):
            if None not in beam:
                beam = self._with_omissions(beam, width, keep=False)
        return beam[None][1] if None in beam else None

    def _with_omissions(self, beam: _Beam, width: int, keep: bool = True) -> _Beam:
        """The best places of the beam, and those that lie a character or two further on."""
        latest = beam = _best(beam, width)
        for _ in range(2):
            further: _Beam = {}
            for place, (cost, passed) in latest.items():
                for _, onward, more in self._moves(place):
                    if onward not in beam or not keep or cost + 1 < beam[onward][0]:
                        _offer(further, onward, cost + 1, passed, more)
            if not keep:
                return further
            beam = _best(beam | further, width)
            latest = {place: found for place, found in further.items() if place in beam}
        return beam

    def _find_edges(self, state: State) -> dict[str, State]:
        edges: dict[str, set[_Place]] = {}
        for place in state:
            for character, onward, _ in self._moves(place):
                edges.setdefault(character, set()).add(onward)
        return {character: frozenset(places) for character, places in edges.items()}

    def _find_moves(self, place: _Place) -> list[tuple[str, _Place, Passed]]:
        if not place:
            return []
        return [
            (character, onward, passed)
            for character in place[0].following(place[1])
            for onward, passed in self._after(place, character).items()
        ]

    def _after(self, place: tuple[Index, str, _Rest], character: str) -> Places:
        return self._settled(place[0], place[1] + character, place[2])

    def _settled(self, index: Index, prefix: str, rest: _Rest) -> Places:
        """The places from which reading goes on after `prefix`, and the options that end there."""
        places: Places = {}
        if next(index.following(prefix), None):
            places[index, prefix, rest] = ()
        if options := index.options.get(prefix):
            for place, passed in self._entered(rest).items():
                places.setdefault(place, (options[0], *passed))
        return places

    def _enter(self, rest: _Rest) -> Places:
        if rest is None:
            return {None: ()}
        node, after = rest
        if isinstance(node, Options):
            return self._settled(node.indices[self._key], "", after)
        places: Places = {}
        for way in self._ways(node, after):
            for place, passed in self._entered(way).items():
                places.setdefault(place, passed)
        return places

    def _ways(self, node: Series | Choice | AnyOrder | LongRange, after: _Rest) -> Iterator[_Rest]:
        if isinstance(node, LongRange):
            yield from ((part, after) for part in (node.around(self._numbers), node.first))
        elif isinstance(node, Choice):
            yield from ((item, after) for item in node.items)
        elif isinstance(node, AnyOrder) and len(node.items) > 1:
            for place, item in enumerate(node.items):
                yield item, (AnyOrder(node.items[:place] + node.items[place + 1 :]), after)
        else:
            for item in reversed(node.items):
                after = (item, after)
            yield after


def _offer(beam: _Beam, place: _Place, cost: int, passed: Passed, more: Passed) -> None:
    if place not in beam or cost < beam[place][0]:
        beam[place] = (cost, passed + more)


def _best(beam: _Beam, width: int) -> _Beam:
    ranked = heapq.nsmallest(width, beam.items(), key=lambda pair: pair[1][0])
    return {place: found for place, found in ranked if found[0] <= ranked[0][1][0] + _MOST_BEHIND}
