"""Spelling text by its sound, so that different ways to write the same speech agree."""

import re
import unicodedata
from functools import cache, lru_cache

from kowairo.interfaces import Reader, load_plugin, plugins
from kowairo.language.notation import as_said, canonical
from kowairo.language.numbers import in_words

# These are applied in order to romanised Japanese, in which "<" marks a small kana.
_ALIKE = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("[aiueo]?<", ""),
        ("([aiueo]):+", r"\1\1"),
        ("v", "b"),
        ("ou", "oo"),
        ("ei", "ee"),
        # A reader can miss the particles は and へ in text without kanji.
        ("ha", "wa"),
        ("he", "e"),
        ("saNgai", "saNkai"),  # People say 3階 in both ways.
        (":", ""),
    )
]
_DRAWN_OUT = re.compile(r"([aiueo])\1*Q*$")
_SPECIAL = {"ー": ":", "ッ": "Q", "ン": "N", "ヂ": "zi", "ヅ": "zu", "ヲ": "o", "ヶ": "ke"}
_DIGITS = ("maru", "iti", "nii", "saN", "yoN", "goo", "roku", "nana", "wati", "kyuu")
_PIECES = re.compile(r"\d+(?:\.\d+)+|\w+(?:['’]\w+)*|\W+")
TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
"""A table for `str.translate`."""


def letters(text: str) -> str:
    """`text` without case, width, spaces or punctuation."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return "".join(letter for letter in plain if unicodedata.category(letter)[0] in "LMN")


class Pronouncer:
    """For Japanese, a letter for each phone. For other languages, the letters as written."""

    def __init__(self, language: str) -> None:
        self.reader: Reader | None = None
        if language in plugins("readers"):
            self.reader = load_plugin("readers", language)()
        self.language = language
        self.japanese = language == "ja"
        self.of = lru_cache(512)(self._sound)
        """The sound of a text. It is empty if the text has nothing to pronounce."""

    def reading(self, text: str, quickly: bool = False) -> str:
        """`text` spelled as it is said, its numbers and units included.

        Reading `quickly` suits long lists, and may miss a reading that depends on the context.
        """
        if not self.reader:
            return in_words(canonical(text, self.language), self.language)
        read = getattr(self.reader, "quick_reading", None) if quickly else None
        return (read or self.reader.reading)(as_said(text, self.language))

    def of_reading(self, reading: str, final: bool = True) -> str:
        """The sound of a reading. A `final` vowel may be drawn out or cut short, as in a call."""
        if not self.japanese:
            return unicodedata.normalize("NFD", letters(reading))  # Hangul comes apart into sounds.
        sound = "".join(map(_romanized, reading))
        for pattern, replacement in _ALIKE:
            sound = pattern.sub(replacement, sound)
        return _DRAWN_OUT.sub(r"\1", sound) if final else sound

    def words(self, text: str) -> list[tuple[str, str]]:
        """`text` cut into words and what lies between them, each with its reading."""
        if not self.reader:
            return [(piece, in_words(piece, self.language)) for piece in _PIECES.findall(text)]
        # The reader widens letters and spells out numbers, so find its words in the text again.
        pieces, position, plain = [], 0, _narrowed(text)
        for word, reading in self.reader.words(text):
            start = plain.find(_narrowed(word), position)
            if word and start >= 0 and not any(map(str.isalpha, plain[position:start])):
                pieces += [(text[position:start], None), (text[start : start + len(word)], reading)]
                position = start + len(word)
        return [
            (piece, self.reader.reading(piece) if reading is None else reading)
            for piece, reading in (*pieces, (text[position:], None))
            if piece
        ]

    def _sound(self, text: str) -> str:
        return self.of_reading(self.reading(text))


@cache
def pronouncer(language: str) -> Pronouncer:
    """The shared pronouncer of a language."""
    return Pronouncer(language)


def number_sounds(number: str, plain: str) -> list[str]:
    """The ways to say a Japanese `number` before a counter, beginning with its `plain` sound.

    A counter may cut it short, as 階 does in 1階, and a room's number is said digit by digit.
    """
    ways = [plain, re.sub("(?:(?<=i)ti|(?<=wa)ti|(?<=ro)ku|(?<=ya)ku|(?<=zyu)u)$", "Q", plain)]
    if len(number) > 2 and number.isascii() and number.isdigit():
        digits = "".join(_DIGITS[int(digit)] for digit in number)
        ways += [digits, digits[:-1] if number[-1] in "25" else digits]
    return list(dict.fromkeys(ways))


def in_kana(sound: str) -> str:
    """Katakana with this Japanese sound. A consonant that has no vowel is left out."""
    return "".join(
        _kana().get(mora, "") for mora in re.findall("[^aiueoNQy]?y?[aiueo]|[NQ]", sound)
    )


@cache
def _kana() -> dict[str, str]:
    """The plainest kana for each sound of a mora."""
    plain = [
        kana for kana in map(chr, range(ord("ア"), ord("ン") + 1)) if "<" not in _romanized(kana)
    ]
    joined = [first + second for first in "キシチニヒミリギジビピ" for second in "ャュョ"]
    morae = [*reversed(plain), *joined, "ディ", "ワ"]
    return {pronouncer("ja").of_reading(mora, final=False): mora for mora in morae}


def consonants(sound: str) -> str:
    """The consonants that an English word and its Japanese loan have in common."""
    plain = re.sub("c(?=[eiy])|th", "s", sound.replace("Q", "").lower()).replace("ch", "t")
    plain = re.sub("(?<=[aiueo])r(?![aiueoy])", "", plain.replace("x", "ks"))
    plain = plain.translate(str.maketrans("lvcqjm", "rbkkzn", "aiueoyhwf"))
    return re.sub(r"(.)\1+", r"\1", plain)


@cache
def _romanized(kana: str) -> str:
    """Unicode names kana in Nihon-shiki. "<" marks a small one, which replaces a vowel."""
    *kind, name = unicodedata.name(kana).split()
    return _SPECIAL.get(kana) or "<" * ("SMALL" in kind) + name.lower()


def _narrowed(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", letter)[0] for letter in text)
