"""Commands as a tree of templates. A phrase list is the simplest: one set of options.

The tree is never expanded into its sentences. `automaton` walks it a character at a time.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from kowairo.commands.results import SlotValue
from kowairo.language.notation import abbreviated, as_said, canonical, folded
from kowairo.language.pronunciation import number_sounds, pronouncer

Key = Literal["written", "sound"]
"""The two ways to compare texts: as a recogniser may spell them, and as they sound."""


@dataclass(frozen=True)
class Goal:
    """The command that a sentence stands for."""

    phrase: str | None = None
    intent: str | None = None
    slots: tuple[tuple[str, SlotValue], ...] = ()


@dataclass(frozen=True)
class SlotStart:
    name: str


@dataclass(frozen=True)
class SlotEnd:
    value: SlotValue
    """None stands for the words since the slot's start."""


@dataclass(frozen=True)
class Option:
    """A piece of a sentence, which may be empty, and what saying it means."""

    text: str = ""
    label: Goal | SlotStart | SlotEnd | None = None
    spoken: str = ""
    """The user's reading, if it has one."""


class Index:
    """Options by a key. The sorted keys serve as a trie, so that there is none to build."""

    def __init__(self, pairs: Iterable[tuple[str, Option]]) -> None:
        self.options: dict[str, list[Option]] = {}
        for key, option in pairs:
            self.options.setdefault(key, []).append(option)
        self.keys = sorted(self.options)

    def following(self, prefix: str) -> Iterator[str]:
        """Each character with which a key goes on after `prefix`."""
        place = bisect_left(self.keys, prefix + "\0")
        while place < len(self.keys) and self.keys[place].startswith(prefix):
            yield (character := self.keys[place][len(prefix)])
            place = bisect_left(self.keys, prefix + chr(ord(character) + 1), place)


class Options:
    """One of some plain texts."""

    def __init__(self, options: Sequence[Option], language: str, whole: bool = False) -> None:
        """`whole` says that they are sentences, and otherwise a number may stand before them."""
        self.options = options
        written, loose, sound, sounds = [], [], [], pronouncer(language)
        for option in options:
            spoken = option.spoken or option.text
            ways = [option.text, spoken] if whole else [spoken, *_as_unit(spoken, language)]
            plain = [canonical(way, language) for way in dict.fromkeys(ways)]
            keys = set(map(folded, plain))
            spellings = {*ways, *(abbreviated(way, language) for way in plain)}
            written += [(key, option) for key in keys]
            loose += [(key, option) for key in set(map(folded, spellings)) - keys]
            for way in ways[whole:]:
                sound.append((sounds.of_reading(sounds.reading(way, True), whole), option))
            if sounds.japanese and spoken.isdigit() and not whole:
                sound += [(way, option) for way in number_sounds(spoken, sound[-1][0])[1:]]
        # A spelling that has lost its sign comes last, so that the key of 5 is not taken by -5.
        written += loose
        self.indices: dict[Key, Index] = {"written": Index(written), "sound": Index(sound)}


@dataclass(frozen=True, eq=False)
class Series:
    """Its items in their order."""

    items: tuple["Node", ...]


@dataclass(frozen=True, eq=False)
class Choice:
    """One of its items."""

    items: tuple["Node", ...]


@dataclass(frozen=True)
class AnyOrder:
    """All of its items, in any order. It compares by value, so that two orders can meet again."""

    items: tuple["Node", ...]


@dataclass(frozen=True, eq=False)
class LongRange:
    """A range with too many numbers to list. Those in the transcript join the first few."""

    first: Options
    around: Callable[[Sequence[float]], Options] = field(repr=False)
    """The options for those of some numbers that lie in the range."""


Node = Options | Series | Choice | AnyOrder | LongRange


@dataclass(frozen=True)
class Sentence:
    """One way through the tree."""

    text: str
    spoken: str
    goal: Goal


def sentence(options: Sequence[Option]) -> Sentence | None:
    """What the options make in turn, or None if they give one slot two values."""
    goal, name, start = Goal(), "", 0
    slots: dict[str, SlotValue] = {}
    for place, option in enumerate(options):
        if isinstance(option.label, Goal):
            goal = option.label
        elif isinstance(option.label, SlotStart):
            name, start = option.label.name, place
        elif isinstance(option.label, SlotEnd):
            value = option.label.value
            if value is None:
                value = _joined(one.text for one in options[start : place + 1])
            if slots.setdefault(name, value) != value:
                return None
    return Sentence(
        _joined(option.text for option in options),
        _joined(option.spoken or option.text for option in options),
        Goal(goal.phrase, goal.intent, tuple(sorted((dict(goal.slots) | slots).items()))),
    )


def short_sentences(root: Node, letters: int, most: int) -> list[Sentence]:
    """Up to `most` of the shortest sentences of a tree, if they have no more than `letters`."""

    def length(way: tuple[Option, ...]) -> int:
        return sum(len(option.text.strip()) for option in way)

    def shortest(found: Iterable[tuple[Option, ...]]) -> list[tuple[Option, ...]]:
        return sorted((way for way in found if length(way) <= letters), key=length)[:most]

    @cache
    def ways(node: Node) -> list[tuple[Option, ...]]:
        if isinstance(node, LongRange):
            return ways(node.first)
        if isinstance(node, Options):
            return shortest((option,) for option in node.options)
        if isinstance(node, Choice):
            return shortest(way for item in node.items for way in ways(item))
        found: list[tuple[Option, ...]] = [()]
        for item in node.items:  # Parts that may change places are taken as they are written.
            # Both lists are sorted, so only pairs from the front of them can be among the shortest.
            ends = ways(item)
            found = shortest(a + b for n, a in enumerate(found, 1) for b in ends[: most // n])
        return found

    return list(filter(None, map(sentence, ways(root))))


def _joined(pieces: Iterable[str]) -> str:
    return " ".join("".join(pieces).split())


def _as_unit(text: str, language: str) -> list[str]:
    """How `text` is said after a number, if that differs: the cm of "{distance}cm"."""
    after = as_said(f"1{text}", language)[1:]
    return [after] if text and folded(after) != folded(text) else []
