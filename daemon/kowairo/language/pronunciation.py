"""Spelling text by its sound, so that different ways to write the same speech agree."""

import re
import unicodedata
from functools import cache

from kowairo.interfaces import Reader, load_plugin, plugins

# In order. The last two are the particles は and へ, which a reader can miss in text without kanji.
_ALIKE = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("[aiueo]<", ""),
        ("<", ""),
        ("([aiueo]):+", r"\1\1"),
        ("v", "b"),
        ("ou", "oo"),
        ("ei", "ee"),
        (r"([aiueo])\1*Q*$", r"\1"),  # a call is drawn out or cut short
        ("ha", "wa"),
        ("he", "e"),
    )
]
_SPECIAL = {"ー": ":", "ッ": "Q", "ン": "N", "ヂ": "zi", "ヅ": "zu", "ヲ": "o", "ヶ": "ke"}
_NEGATIONS = {
    "ja": r"naide|nakute|tyadame|(?:nai|maseN|dame|una)(?:yo|ne|desu)*$",
    "en": r"\b(?:not|no|never|cannot|dont)\b|n['’]t\b",
    "de": r"\b(?:nicht|nie|kein\w*)\b",
    "es": r"\b(?:no|nunca)\b",
    "fr": r"\b(?:pas|jamais)\b",
    "ko": r"지 ?[마말않]|\b[안못]\b",
    "zh": r"[不别別没沒勿]",
}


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
        self.japanese = language == "ja"
        self._negation = re.compile(_NEGATIONS.get(language, "(?!)"))

    def of(self, text: str) -> str:
        """The sound of `text`; empty if it has nothing to pronounce."""
        return self.of_reading(self.reader.reading(text) if self.reader else text)

    def of_reading(self, reading: str) -> str:
        """The sound of what the reader has spelled already."""
        if not self.japanese:
            return unicodedata.normalize("NFD", letters(reading))  # Hangul comes apart into sounds
        sound = "".join(map(_romanized, reading))
        for pattern, replacement in _ALIKE:
            sound = pattern.sub(replacement, sound)
        return sound.replace(":", "")

    def words(self, text: str) -> list[tuple[str, str]]:
        """`text` cut into words and what lies between them, each with its reading."""
        if not self.reader:
            return [(piece, piece) for piece in re.findall(r"\w+|\W+", text)]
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

    def negations(self, text: str, sound: str) -> int:
        """How often `text`, whose sound is `sound`, says "not"."""
        return len(self._negation.findall(sound if self.japanese else text.casefold()))


@cache
def pronouncer(language: str) -> Pronouncer:
    """The shared pronouncer of a language."""
    return Pronouncer(language)


@cache
def _romanized(kana: str) -> str:
    """Unicode names kana in Nihon-shiki. "<" marks a small one, which replaces a vowel."""
    *kind, name = unicodedata.name(kana).split()
    return _SPECIAL.get(kana) or "<" * ("SMALL" in kind) + name.lower()


def _narrowed(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", letter)[0] for letter in text)
