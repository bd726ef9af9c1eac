"""Spelling any language in a few broad phones, which accents and shouting leave much the same."""

import re
import unicodedata
from collections.abc import Sequence

from kowairo.interfaces import load_plugin
from kowairo.language.pronunciation import pronouncer

_MEMBERS = """
    aɑɐʌæ eɛ iɪɨᵻ oɔɒ uʊɯʉyʏ əɜɵøœɚɤ p b tʈ dðɖɗ kqc gɡɟɣ mɱ nŋɲɴɳ sθ z ʃɕʂ ʒʑʐ fɸ vβʋ hxχħ
    lɫɭʎɬ rɾɹɽɻʁ jʲʝ w
""".split()  # noqa: SIM905
"""The letters of the International Phonetic Alphabet in each phone. The first one names it."""
_PHONE_OF = {letter: members[0] for members in _MEMBERS for letter in members}
PHONES = "".join(members[0] for members in _MEMBERS)
ACCENTS = {"en": ("en-us", "en")}
"""The eSpeak voices of a language that has several. Others have the voice of their own code."""


def broad_phones(texts: Sequence[str], language: str, accent: str | None = None) -> list[str]:
    """Each text as a letter for each phone. A long or doubled phone counts once.

    It raises KowairoError for a language that eSpeak NG does not have.
    """
    voice = load_plugin("synthesizers", "espeak")(language, accent)
    readings = [pronouncer(language).reading(text) for text in texts]
    return [_broadened(ipa) for ipa in voice.ipa(readings)]


def _broadened(ipa: str) -> str:
    # eSpeak writes ん as a nasal u, and the h of ひ as ç.
    plain = unicodedata.normalize("NFD", ipa).replace("u\u0303", "n").replace("c\u0327", "h")
    return re.sub(r"(.)\1+", r"\1", "".join(_PHONE_OF.get(letter, "") for letter in plain))
