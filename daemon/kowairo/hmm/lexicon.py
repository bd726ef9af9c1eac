"""Japanese text to the phones of the IPA and Julius models."""

from functools import cached_property

from kowairo.errors import KowairoError
from kowairo.hmm.graph import PAUSE, Pronunciation
from kowairo.interfaces import Reader, load_plugin

_VOWELS = ("a", "i", "u", "e", "o")
_RENAMED = {"pau": PAUSE, "cl": "q", "v": "b", "ty": "ch", "fy": "hy", "kw": "k", "gw": "g"}
_RENAMED |= {vowel.upper(): vowel for vowel in _VOWELS}
"""The model's names for the reader's phones, where they differ. Capitals are unvoiced vowels."""
_MORAE = [
    *"アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワ",
    *"ガギグゲゴザジズゼゾダデドバビブベボパピプペポ",
    *(first + second for first in "キシチニヒミリギジビピ" for second in "ャュョ"),
    *("シェ", "チェ", "ジェ", "ティ", "ディ", "ファ", "フィ", "フェ", "フォ", "ン", "ッ"),
]


def _with_pauses(pronunciation: Pronunciation) -> Pronunciation:
    phones: list[str] = []
    for name in pronunciation:
        if phones and phones[-1] in (*_VOWELS, "N") and name not in (PAUSE, phones[-1]):
            phones.append(PAUSE)
        phones.append(name)
    return tuple(phones)


class Lexicon:
    """Pronunciations from the Japanese reader."""

    def __init__(self, language: str) -> None:
        if language != "ja":
            raise KowairoError(
                f"the hmm recogniser and speaker profiles are for Japanese, not {language!r}; "
                "use whisper or vosk, without a speaker"
            )
        self._reader: Reader = load_plugin("readers", language)()

    def phones(self, text: str) -> Pronunciation:
        """Empty if there is nothing to pronounce.

        A long vowel is two short ones. The model has phones for long vowels, but a few minutes of
        speech hold too few to adapt them.
        """
        return tuple(_RENAMED.get(name, name) for name in self._reader.phones(text.lstrip("ー")))

    def sentence(self, text: str) -> Pronunciation:
        """As `phones`, with a pause that may be skipped wherever a speaker might take breath."""
        return _with_pauses(self.phones(text))

    @cached_property
    def morae(self) -> dict[str, Pronunciation]:
        """The kana with which any Japanese can be spelled."""
        return {mora: self.phones(mora) for mora in _MORAE}
