"""The sounds that a Japanese command must fit better than, if it is to be believed."""

import re
import string
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from kowairo.language.notation import canonical
from kowairo.language.pronunciation import number_sounds, pronouncer

_VALUE = re.compile(r"\d+(?:\.\d+)?|(?<![A-Za-z])[A-Za-z](?![A-Za-z])")
_MOST_VALUES, _LONGEST_NUMBER = 3, 6


def one_change(sound: str, other: str) -> list[str]:
    """`sound` with one of the stretches in which it differs from `other` taken from there."""
    return [
        sound[: edit.src_start] + other[edit.dest_start : edit.dest_end] + sound[edit.src_end :]
        for edit in Levenshtein.opcodes(sound, other)
        if edit.tag != "equal"
    ]


def other_endings(sound: str) -> list[str]:
    """What turns a request into a remark: 止まって into 止まった or 止まってる."""
    changed = [sound[:-1] + vowel for vowel in "aiueo" if vowel != sound[-1:]]
    return [*changed, *(sound + more for more in ("ru", "ta", "na", "N")), sound[:-2]]


def other_values(text: str) -> list[str]:
    """The sound of `text` with one of its numbers or letters changed into another."""
    sounds, plain = pronouncer("ja"), canonical(text, "ja")
    sound, rivals, start = sounds.of(text), list[str](), 0
    for value in _VALUE.findall(plain)[:_MOST_VALUES]:
        ways = _ways(value.upper())
        # A short number's sound may also lie in a word, so it is looked for near its place.
        place = len(sounds.of(plain[: (start := plain.index(value, start))]))
        start += len(value)
        pattern = re.compile("|".join(ways))
        if found := pattern.match(sound, place) or pattern.search(sound, max(place - 2, 0)):
            head, tail = sound[: found.start()], sound[found.end() :]
            rivals += [head + way + tail for way in _others(value.upper()) if way not in ways]
    return rivals


@lru_cache(4096)
def _ways(value: str) -> tuple[str, ...]:
    sounds = pronouncer("ja")
    sound = sounds.of_reading(sounds.reading(value, quickly=True), final=False)
    return tuple(number_sounds(value, sound))


def _others(value: str) -> set[str]:
    """The sounds of the other letters, or of small numbers and those that differ by a digit."""
    if value.isalpha():
        return {_ways(letter)[0] for letter in string.ascii_uppercase}
    whole, point, fraction = value.partition(".")
    if len(value) > _LONGEST_NUMBER:
        return set()
    numbers = {whole + fraction, whole, whole + "0" + point + fraction, f"{whole}.5"}
    numbers |= {str(number) for number in range(1, 11) if len(value) < 3}
    numbers |= {
        value[:n] + value[n + 1 :] for n in range(len(value)) if len(value) > 1 and not point
    }
    for digit in string.digits:
        numbers |= {value[:n] + digit + value[n + 1 :] for n, c in enumerate(value) if c != "."}
        numbers |= {digit + value, value + digit} if len(whole) < 3 else set()
    numbers = {re.sub(r"^0+(?=\d)", "", number) for number in numbers}
    # A short number is not taken for one that is said digit by digit.
    most = None if len(value) > 2 else 2
    return {way for number in numbers for way in _ways(number)[:most]}
