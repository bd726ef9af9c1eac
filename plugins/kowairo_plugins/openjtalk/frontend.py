"""Open JTalk's text analysis."""

import re
import textwrap
import unicodedata
from functools import cache, lru_cache
from threading import Lock
from typing import Any

import pyopenjtalk
from pyopenjtalk.openjtalk import OpenJTalk

_LONGEST_PIECE = 150
"""In characters. Open JTalk overruns its buffers on a few hundred."""
_NOT_KANA = re.compile("[^ァ-ヶー]")
_SWALLOWED_PARTICLE = re.compile("[一-鿿][とのにがは]")
"""The dictionary has nouns in half kana, such as 目と for 目途, and finds them in 目と目."""
_ENGLISH_WORD = re.compile("[Ａ-Ｚａ-ｚ][ａ-ｚ]{1,29}")
_NEEDS_RULES = re.compile("[何々\0]|[a-z]{2}")
_lock = Lock()


@cache
def _frontend() -> Any:
    return OpenJTalk(dn_mecab=pyopenjtalk.OPEN_JTALK_DICT_DIR)


def _analysed(text: str) -> list[list[Any]]:
    """The words of each piece of `text` that has anything to pronounce."""
    pieces = textwrap.wrap(text.replace("\0", ""), _LONGEST_PIECE)
    analysed = list(map(_words, pieces))
    return [words for words in analysed if any(word["mora_size"] for word in words)]


def _words(piece: str) -> list[Any]:
    words = _run(piece)
    if joined := {word["string"] for word in words if _swallows(word)}:
        for noun in joined:
            piece = piece.replace(noun, " ".join(noun))
        words = _run(piece)
    for word in words:
        # Open JTalk calls a word that it does not know a filler, and spells it letter by letter.
        if word["pos"] == "フィラー" and _ENGLISH_WORD.fullmatch(word["string"]):
            kana = _loan(unicodedata.normalize("NFKC", word["string"]).lower())
            morae = len(re.sub("[ァィゥェォャュョ]", "", kana))
            word.update(pos="名詞", pos_group1="固有名詞", read=kana, pron=kana, mora_size=morae)
    return words


def _run(piece: str) -> list[Any]:
    """Sudachi's readings are left out: its dictionary would take another 80 MB in each process."""
    with _lock:
        return pyopenjtalk.run_frontend(piece, jtalk=_frontend(), use_sudachi_kanji_yomi=False)


def _swallows(word: Any) -> bool:
    common = word["pos"] == "名詞" and word["pos_group1"] in ("一般", "サ変接続")
    return common and bool(_SWALLOWED_PARTICLE.fullmatch(word["string"]))


@cache
def _transliterator() -> Any:
    from e2k import C2K

    return C2K()


@lru_cache(4096)
def _loan(english: str) -> str:
    """An English word or a name in Latin letters, as Japanese speakers say it."""
    return _NOT_KANA.sub("", _transliterator()(english))


def labels(text: str) -> list[list[str]]:
    """The full-context labels of each piece of `text`, from silence to silence."""
    analysed = _analysed(text)
    with _lock:
        return [_frontend().make_label(words) for words in analysed]


class JapaneseReader:
    """Kana as pronounced (コンニチワ), and Open JTalk's phones, unvoiced vowels in capitals."""

    def reading(self, text: str) -> str:
        return "".join(reading for _, reading in self.words(text))

    def quick_reading(self, text: str) -> str:
        """As `reading`, in a third of the time, without the rules for readings in context."""
        if len(text) > _LONGEST_PIECE or _NEEDS_RULES.search(text):
            return self.reading(text)
        with _lock:
            words = _frontend().run_frontend(text)
        if any(word["string"].isalpha() and not word["mora_size"] for word in words):
            return self.reading(text)
        return _NOT_KANA.sub("", "".join(word["pron"] for word in words))

    def morphemes(self, text: str) -> list[tuple[str, str, str, str]]:
        """Each word with its part of speech, the subclass of that and its form, as in IPAdic."""
        analysed = (word for words in _analysed(text) for word in words)
        return [(w["string"], w["pos"], w["pos_group1"], w["cform"]) for w in analysed]

    def words(self, text: str) -> list[tuple[str, str]]:
        analysed = (word for words in _analysed(text) for word in words)
        return [(word["string"], _NOT_KANA.sub("", word["pron"])) for word in analysed]

    def phones(self, text: str) -> list[str]:
        spoken = (label for piece in labels(text) for label in piece[1:-1])
        return [label.split("-")[1].split("+")[0] for label in spoken]
