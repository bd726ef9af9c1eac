"""Turning the templates that hassil has parsed into a tree that can be walked."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any

from hassil import expression as parsed
from hassil.intents import IntentData, Intents, RangeFractionType, RangeSlotList, TextSlotList

from kowairo.commands.grammar import (
    AnyOrder,
    Choice,
    Goal,
    LongRange,
    Node,
    Option,
    Options,
    Series,
    SlotEnd,
    SlotStart,
)
from kowairo.commands.results import SlotValue
from kowairo.errors import KowairoError
from kowairo.language.notation import folded

MOST_LISTED_NUMBERS = 1000
MOST_IN_ANY_ORDER = 8
MOST_PIECES = 50_000
"""Of a template with all its rules written out. The values of a list count as one."""
DEEPEST = 30


class IntentCompiler:
    """Builds the tree for one intents file."""

    def __init__(self, intents: Intents, name: str, spoken: Callable[[str], str]) -> None:
        """`name` is the file's, and `spoken` puts the word list's readings into a text."""
        self._spoken = spoken
        self._intents, self._name, self._language = intents, name, intents.language
        self._lists: dict[int, Node] = {}
        self._chunks: dict[str, Node] = {}
        self._pieces = 0
        self.texts: set[str] = set()
        """Every piece of text in the templates and their lists."""
        self.plain: list[Option] = []
        """The sentences that have no template syntax."""
        self.templates: list[Node] = []
        for intent in intents.intents.values():
            for block in intent.data:
                self._add(intent.name, block)
        if not (self.plain or self.templates):
            raise self._error("it has no sentences", "add one under `sentences:`")

    def _add(self, intent: str, block: IntentData) -> None:
        goal = Goal(None, intent, tuple((k, self._plain(v)) for k, v in block.slots.items()))
        try:
            sentences = block.sentences
        except Exception as error:  # hassil's parser raises several kinds.
            raise self._error(f"a template of {intent} cannot be parsed", "check it") from error
        for one in sentences:
            text = one.text or ""
            if not any(sign in text for sign in "([{<|;\\"):
                self.texts.add(text)
                self.plain.append(Option(text, goal, self._spoken(text)))
            else:
                self._pieces = 0
                body = self._node(one.expression, block, 0)
                self.templates.append(Series((body, self._options([Option("", goal)]))))

    def _node(self, part: parsed.Expression, block: IntentData, depth: int) -> Node:
        self._pieces += 1
        if depth > DEEPEST or self._pieces > MOST_PIECES:
            raise self._error("a rule refers to itself, or is nested too deeply", "simplify it")
        if isinstance(part, parsed.TextChunk):
            if part.original_text not in self._chunks:
                self._chunks[part.original_text] = self._options([Option(part.original_text)])
            return self._chunks[part.original_text]
        if isinstance(part, parsed.RuleReference):
            rules = self._intents.expansion_rules | block.expansion_rules
            if part.rule_name not in rules:
                raise self._error(f"<{part.rule_name}> is no rule", "add it to `expansion_rules:`")
            return self._node(rules[part.rule_name].expression, block, depth + 1)
        if isinstance(part, parsed.ListReference):
            start = self._options([Option("", SlotStart(part.slot_name))])
            return Series((start, self._list(part, block, depth)))
        assert isinstance(part, parsed.Group)
        # A sign such as % is spelled with no letters, so it must not win over an empty choice.
        parts = sorted(part.items, key=_is_sign) if isinstance(part, parsed.Alternative) else None
        items = tuple(self._node(item, block, depth + 1) for item in parts or part.items)
        if isinstance(part, parsed.Permutation):
            if len(items) > MOST_IN_ANY_ORDER:
                raise self._error(f"over {MOST_IN_ANY_ORDER} parts may change places", "use fewer")
            return AnyOrder(items)
        return Choice(items) if isinstance(part, parsed.Alternative) else Series(items)

    def _list(self, part: parsed.ListReference, block: IntentData, depth: int) -> Node:
        if inline := part.get_inline_range():
            if inline[0] > inline[1] or not inline[2]:
                raise self._error(f"the range {part.list_name} is empty", "write it like 1..10")
            return self._range(RangeSlotList(None, *inline))
        found = (self._intents.slot_lists | block.slot_lists).get(part.list_name)
        if not isinstance(found, RangeSlotList | TextSlotList):
            raise self._error(f"{{{part.list_name}}} is no list", "add it to `lists:`")
        if id(found) not in self._lists:
            self._lists[id(found)] = (
                self._range(found)
                if isinstance(found, RangeSlotList)
                else self._values(found, block, depth)
            )
        return self._lists[id(found)]

    def _values(self, values: TextSlotList, block: IntentData, depth: int) -> Node:
        if not values.values:
            raise self._error(f"the list {values.name} is empty", "add its values")
        plain, templates = [], []
        for value in values.values:
            end = SlotEnd(self._plain(value.value_out))
            if isinstance(value.text_in, parsed.TextChunk):
                plain.append(Option(value.metadata["typed"] if value.metadata else "", end))
            else:
                self._pieces, pieces = 0, self._pieces
                body = self._node(value.text_in, block, depth + 1)
                templates.append(Series((body, self._options([Option("", end)]))))
                self._pieces = pieces
        return Choice((self._options(plain), *templates))

    def _range(self, numbers: RangeSlotList) -> Node:
        wholes = range(numbers.start, numbers.stop + 1, numbers.step)
        fractions = (0, *RangeFractionType.get_fractions(numbers.fraction_type))

        def option(number: float) -> Option:
            value = Decimal(str(round(number, 1))) * Decimal(str(numbers.multiplier or 1))
            plain = int(value) if value == int(value) else float(value)
            return Option(f"{number:.1f}".removesuffix(".0"), SlotEnd(plain))

        def around(heard: Sequence[float]) -> Options:
            inside = [
                number
                for number in heard
                if int(number // 1) in wholes and round(number % 1, 6) in fractions
                if number <= numbers.stop
            ]
            return Options(list(map(option, inside)), self._language)

        first = [
            n for n in islice(numbers.get_numbers(), MOST_LISTED_NUMBERS + 1) if n <= numbers.stop
        ]
        if len(first) < MOST_LISTED_NUMBERS:
            return Options(list(map(option, first)), self._language)
        return LongRange(Options(list(map(option, first[:100])), self._language), around)

    def _options(self, options: Sequence[Option]) -> Options:
        self.texts.update(option.text for option in options)
        read = [Option(one.text, one.label, self._spoken(one.text)) for one in options]
        return Options(read, self._language)

    def _plain(self, value: Any) -> SlotValue:
        if not isinstance(value, str | int | float | bool | None):
            raise self._error("a slot's value is a list or a map", "use a word or a number")
        return value

    def _error(self, cause: str, remedy: str) -> KowairoError:
        return KowairoError(f"{self._name}: {cause}; {remedy}")


def _is_sign(part: parsed.Expression) -> bool:
    if isinstance(part, parsed.TextChunk):
        return bool(part.original_text.strip()) and not folded(part.original_text)
    return isinstance(part, parsed.Sequence) and all(map(_is_sign, part.items))
