"""Numbers as digits and as words, by the spelling rules of the Unicode CLDR."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

NUMBER = re.compile(r"\d{1,15}(?:\.\d{1,15})?")
"""A number in digits, without its sign."""

_KANJI_DIGITS = {kanji: str(value) for value, kanji in enumerate("〇一二三四五六七八九")}
_KANJI_DIGITS |= {"零": "0", "两": "2"}
_KANJI_PLACES = {"十": 10, "百": 100, "千": 1000, "万": 10_000, "億": 100_000_000}
_FIGURES = r"[0-9]{1,15}(?:,[0-9]{3}(?![0-9]))*(?:\.[0-9]{1,15})?"
_KANJI_NUMBER = re.compile(
    f"(?:{_FIGURES}(?=[百千万億])|[〇零一二三四五六七八九两十百千万億]|(?<=[百千万億]){_FIGURES}){{1,15}}"
)
"""Digits and place words may alternate, as in 1万5000."""
_ENGLISH_PLACES = {"hundred": 100, "thousand": 1000, "million": 1_000_000}
_ORDINAL = re.compile(r"\b(\d{1,15})(?:st|nd|rd|th)\b")
_LAST_ORDINALS = {"first": 1, "third": 3, "fourth": 4, "fifth": 5}
_LAST_ORDINALS |= {"sixth": 6, "seventh": 7, "eighth": 8, "ninth": 9}
"""These end an ordinal such as twenty-first. "Thirty-second" is more often a length of time."""
_TENS_AND_ORDINAL = re.compile(rf"(?<=[2-9])0[ -]({'|'.join(_LAST_ORDINALS)})\b", re.IGNORECASE)
_SECOND_AS_ORDINAL = re.compile(
    r"(?<=[2-9])0[ -]second(?= (?:floor|level|store?y|street|avenue|row|of)\b)", re.IGNORECASE
)
_ROOM = re.compile(
    r"\b((?:room|suite|apartment|extension|flight)(?: number)? )"
    r"(\d\d?(?:[ -](?:oh?|\d)\b){2,3}|\d\d?[ -][1-9]\d(?=[,.?!]?(?: please\W*)?$))(?![.:]?\d)",
    re.IGNORECASE,
)
"""A room's number is said in pieces. Within a sentence, "room two twenty" may be two numbers."""
_WORD = re.compile(r"[^\W\d_]+")


def in_words(text: str, language: str) -> str:
    """`text` with its numbers written out, if the language has rules for that."""
    if language == "en":
        text = _ORDINAL.sub(lambda found: _spelled(found[1], language, "spellout-ordinal"), text)
    return NUMBER.sub(lambda found: _spelled(found[0], language), text)


def in_digits(text: str, language: str) -> str:
    """`text` with the numbers that are written out as digits: "twenty-one" and 二十一 give 21."""
    if language in ("ja", "zh"):
        text = _KANJI_NUMBER.sub(lambda found: _kanji_value(found[0]), text)
        return re.sub(r"(?<=\d)[点・](?=\d)", ".", text)
    values = _number_words(language)
    if values.keys().isdisjoint(_WORD.findall(text.lower())):
        return text
    text = _number_run(language).sub(lambda found: _run_value(found[0].lower(), values), text)
    if language == "en":
        text = re.sub(
            r"(\d) point((?: \d\b)+| \d+)", lambda m: f"{m[1]}.{m[2].replace(' ', '')}", text
        )
        text = _ROOM.sub(lambda m: m[1] + re.sub("[ -]", "", re.sub("(?i)oh?", "0", m[2])), text)
        text = re.sub(r"(\d) and a half\b", r"\1.5", text)
        text = _TENS_AND_ORDINAL.sub(lambda m: f"{_LAST_ORDINALS[m[1].lower()]}{m[1][-2:]}", text)
        text = _SECOND_AS_ORDINAL.sub("2nd", text)
    return text


def with_ordinals(text: str) -> str:
    """English `text` with the ordinals that are one word in digits: "third" gives "3rd"."""
    return _WORD.sub(lambda found: _ordinals().get(found[0].lower(), found[0]), text)


@cache
def _ordinals() -> dict[str, str]:
    words = {_spelled(str(n), "en", "spellout-ordinal"): n for n in range(1, 91)}
    return {word: f"{n}{word[-2:]}" for word, n in words.items()}


@cache
def _rules(language: str) -> Any:
    from unicode_rbnf import RbnfEngine

    supported = language in RbnfEngine.get_supported_languages()
    return RbnfEngine.for_language(language) if supported else None


@lru_cache(4096)
def _spelled(digits: str, language: str, ruleset: str = "spellout-numbering") -> str:
    from unicode_rbnf.engine import RbnfError

    if not (rules := _rules(language)):
        return digits
    try:
        return rules.format_number(Decimal(digits), ruleset_names=[ruleset]).text
    except (RbnfError, ValueError):
        return digits


@cache
def _number_words(language: str) -> dict[str, int]:
    """The numbers that are a single word. Korean's are left out, being common syllables too."""
    spelled = {} if language == "ko" else {_spelled(str(n), language): n for n in range(101)}
    words = {word.replace("\xad", ""): value for word, value in spelled.items()}
    words = {word: value for word, value in words.items() if word.isalpha()}
    return words | (_ENGLISH_PLACES if language == "en" else {})


@cache
def _number_run(language: str) -> re.Pattern[str]:
    word = f"(?:{'|'.join(_number_words(language))})\\b"
    between = "(?:(?:(?<=hundred)|(?<=thousand)) and)?[ -]"
    factor = f"(?:a|{NUMBER.pattern}) (?={'|'.join(_ENGLISH_PLACES)})"
    return re.compile(rf"\b(?:{factor})?{word}(?:{between}{word})*", re.IGNORECASE)


def _run_value(run: str, values: dict[str, int]) -> str:
    """Words that cannot continue a number begin another, so "seven thirty" gives "7 30"."""
    factor = NUMBER.match(run)
    numbers: list[list[Decimal | int]] = [[Decimal(factor[0])]] if factor else []
    for value in (values[word] for word in _WORD.findall(run) if word in values):
        last = numbers[-1][-1] if numbers else 0
        room = 10 if 20 <= last < 100 and last % 10 == 0 else last if last >= 100 else 0
        if not numbers or not (value >= 100 or 0 < value < room):
            numbers.append([])
        numbers[-1].append(value)
    return " ".join(_total(parts, 100, 1000) for parts in numbers)


def _kanji_value(kanji: str) -> str:
    digits = "".join(_KANJI_DIGITS.get(letter, letter) for letter in kanji.replace(",", ""))
    # Two neighbouring digits make an estimate: 二三分 is two or three minutes.
    if digits[:2] in "123456789" and re.fullmatch("[一二三四五六七八九]{2}[十百千万]*", kanji):
        return f"{digits[0]}、{_kanji_value(kanji[1:])}"
    if digits.isdigit():
        return digits
    parts = re.findall(f"{NUMBER.pattern}|[{''.join(_KANJI_PLACES)}]", digits)
    return _total([_KANJI_PLACES.get(part) or Decimal(part) for part in parts], 10, 10_000)


def _total(parts: list[Decimal | int], least_place: int, group: int) -> str:
    """The value of digits and place words in order. Places from `group` up close a group."""
    total = section = digit = Decimal(0)
    for part in parts:
        if part >= group:
            total += (section + digit or 1) * part
            section = digit = Decimal(0)
        elif part >= least_place and part in (10, 100, 1000):
            section, digit = section + (digit or 1) * part, Decimal(0)
        else:
            digit += part
    return f"{(total + section + digit).normalize():f}"
