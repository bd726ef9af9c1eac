"""Signs, units and times, written as they are said.

Entries and transcripts both pass through here, so that 10cm agrees with 10センチ.
"""

import re
import unicodedata
from functools import cache
from typing import Any

from kowairo.language.numbers import NUMBER, in_digits

# Each unit as it is said, with a pattern for its other spellings. The first of them is its symbol.
_UNITS = {
    "ja": {
        "キログラム": "kg",
        "ミリリットル": "ml",
        "センチ": "cm|センチメートル",
        "ミリ": "mm|ミリメートル",
        "キロ": "km|キロメートル",
        "メートル": "m|メーター",
        "グラム": "g",
        "リットル": "l",
        "パーセント": "%",
        "度": "°|°c|度c",
        "階": "f",
        "秒": "",
        "分": "",
        "時間": "",
        "時": "",
    },
    "en": {
        "centimeters": "cm|centimet(?:er|re)s?",
        "millimeters": "mm|millimet(?:er|re)s?",
        "kilometers": "km|kilomet(?:er|re)s?",
        "meters": "m|met(?:er|re)s?",
        "kilograms": "kg|kilo(?:gram)?s?",
        "milliliters": "ml|millilit(?:er|re)s?",
        "grams": "g|gram",
        "liters": "l|lit(?:er|re)s?",
        "ounce": "oz|ounces",
        "pounds": "lb|lbs|pound",
        "inch": "inches",
        "feet": "ft|foot",
        "yards": "yd|yard",
        "miles": "mi|mile",
        "percent": "%|per cent",
        "degrees celsius": "°c",
        "degrees fahrenheit": "°f",
        "degrees": "°|degree",
        "seconds": "sec|secs|second",
        "minutes": "min|mins|minute",
        "hours": "hr|hrs|hour",
        "days": "day",
        "weeks": "week",
    },
}
_MINUS = r"(?:[-−‐‒–—]|(?<!\d )[-−] )(?=[$£€]?\d)"
"""Word processors turn a typed minus into any of these dashes. A spaced long one is a pause."""
_BARE_POINT = (r"(?<![\w.])\.(?=\d)", "0.")
_SIGNS = {
    "ja": [
        _BARE_POINT,
        # A Japanese keyboard types ー for a minus. After a word it may be a long vowel.
        (rf"(?<![\da-z]){_MINUS}|(?<!\w)ー(?=\d)", "マイナス"),
        (r"(?<![\da-z])\+ ?(?=\d)", "プラス"),
        (r"± ?(?=\d)", "プラスマイナス"),
        (r"× ?(?=\d)", "かける"),
        (r"<(?=\d)", "小なり"),
        (r">(?=\d)", "大なり"),
        (r"(?:氷点下|(?<!\d)[零0]下)(?=\d)", "マイナス"),
        (r"(?<![a-z])b(\d+)(?:f(?![a-z])|階)", r"地下\1階"),
        (r"(?<!\d)0(?=\d:\d\d)", ""),
        (r"(\d):00(?!\d)", r"\1時"),
        (r"(\d):0?(\d\d?)(?!\d)", r"\1時\2分"),
        (r"(?<=[\d一二三四五六七八九十])時半", "時30分"),
        (r"(?<=[\d一二三四五六七八九十])時間半", "時間30分"),
        (r"(?<=[\d一二三四五六七八九十])分半", "分30秒"),
        (r"(\d{3})5室", r"\1号室"),  # Whisper takes the 号 of a room number for a 5.
    ],
    "en": [
        _BARE_POINT,
        (rf"(?<![\w]){_MINUS}|\bnegative (?=\d)", "minus "),
        (r"(?<![\w])\+ ?(?=\d)", "plus "),
        (r"(?<=\d)\+", " plus "),
        (r"± ?(?=\d)", "plus or minus "),
        (r"× ?(?=\d)", " times "),
        (r"<(?=\d)", "less than "),
        (r">(?=\d)", "more than "),
        (r"(\d):00(?!\d)|(\d) o['’]clock", r"\1\2"),
        (r"(\d):0(\d)(?!\d)", r"\1 oh \2"),
        (r"(?<=\d) ?([ap])\.?(m)\b", r" \1\2"),
        (r"\$(\d+(?:\.\d+)?)", r"\1 dollars"),
        (r"£(\d+(?:\.\d+)?)", r"\1 pounds"),
        (r"€(\d+(?:\.\d+)?)", r"\1 euros"),
        (r"&", " and "),
    ],
}
_OTHER_SIGNS = [(rf"(?<![\w]){_MINUS}", "minus "), (r"(?<=\d),(?=\d)", ".")]
_MAY_HAVE_SIGNS = re.compile(r"[\d&]|[時間分]半")
_NOT_WRITTEN = re.compile(r"(?<!\d)\.|\.(?!\d)|_|[^\w.\u0300-\u036f\u0900-\u0dff]")


def as_said(text: str, language: str) -> str:
    """`text` with signs, units and times as words. Numbers stay as they are written."""
    text = unicodedata.normalize("NFKC", text)
    if language == "zh":
        text = simplifier().convert(text)
    if not _MAY_HAVE_SIGNS.search(text):
        return text
    for pattern, replacement in _signs(language):
        text = pattern.sub(replacement, text)
    if language not in _UNITS:
        return text
    names, gap = list(_UNITS[language]), " " * (language != "ja")
    return _unit(language).sub(lambda found: gap + names[(found.lastindex or 1) - 1], text)


def canonical(text: str, language: str) -> str:
    """As `as_said`, with all numbers in digits."""
    return as_said(in_digits(unicodedata.normalize("NFKC", text), language), language)


def abbreviated(text: str, language: str) -> str:
    """The `canonical` text with its units as symbols, as a recogniser may write them."""
    if language not in _UNITS:
        return text
    symbols = [others.partition("|")[0] or name for name, others in _UNITS[language].items()]
    return _unit(language).sub(lambda found: symbols[(found.lastindex or 1) - 1], text)


def quantities(text: str, language: str) -> list[tuple[float, str]]:
    """The signed numbers of a `canonical` text, each with its unit or an empty string."""
    units, found = sorted(_UNITS.get(language, ()), key=len, reverse=True), []
    for number in NUMBER.finditer(text):
        before = text[: number.start()].rstrip(" -").lower()
        sign = -1 if before.endswith(("minus", "マイナス")) else 1
        rest = text[number.end() :].lstrip()
        found.append((sign * float(number[0]), next(filter(rest.startswith, units), "")))
    return found


def folded(text: str) -> str:
    """`text` in lower case, without spaces or any punctuation but decimal points."""
    return _NOT_WRITTEN.sub("", unicodedata.normalize("NFKC", text).lower())


@cache
def _signs(language: str) -> list[tuple[re.Pattern[str], str]]:
    thousands = [(r"(?<=\d),(?=\d{3}(?!\d))", "")] if language in ("ja", "en", "zh", "ko") else []
    rules = thousands + _SIGNS.get(language, _OTHER_SIGNS)
    return [(re.compile(pattern, re.IGNORECASE), replacement) for pattern, replacement in rules]


@cache
def _unit(language: str) -> re.Pattern[str]:
    """A unit after a number, in the group that has the unit's place in the table."""
    ways = ("|".join(filter(None, [others, name])) for name, others in _UNITS[language].items())
    units = "|".join(f"({way})" for way in ways)
    return re.compile(rf"(?<=\d)[ -]?(?:{units})(?!(?<=[a-z°])[a-z])", re.IGNORECASE)


@cache
def simplifier() -> Any:
    """Whisper writes Chinese in either script, so both are compared as simplified characters."""
    from opencc import OpenCC

    return OpenCC("t2s")
