"""Open JTalk's text analysis."""

import re
import textwrap
from functools import cache
from threading import Lock
from typing import Any

import pyopenjtalk
from pyopenjtalk.openjtalk import OpenJTalk

_LONGEST_PIECE = 150  # characters; Open JTalk overruns its buffers on a few hundred
_NOT_KANA = re.compile("[^ァ-ヶー]")
_lock = Lock()


@cache
def _frontend() -> Any:
    return OpenJTalk(dn_mecab=pyopenjtalk.OPEN_JTALK_DICT_DIR)


def _analysed(text: str) -> list[list[Any]]:
    """The words of each piece of `text` that has anything to pronounce."""
    pieces = textwrap.wrap(text.replace("\0", ""), _LONGEST_PIECE)
    with _lock:
        analysed = [_frontend().run_frontend(piece) for piece in pieces]
    return [words for words in analysed if any(word["mora_size"] for word in words)]


def labels(text: str) -> list[list[str]]:
    """The full-context labels of each piece of `text`, from silence to silence."""
    analysed = _analysed(text)
    with _lock:
        return [_frontend().make_label(words) for words in analysed]


class JapaneseReader:
    """Kana as pronounced (コンニチワ), and Open JTalk's phones, unvoiced vowels in capitals."""

    def reading(self, text: str) -> str:
        return "".join(reading for _, reading in self.words(text))

    def words(self, text: str) -> list[tuple[str, str]]:
        analysed = (word for words in _analysed(text) for word in words)
        return [(word["string"], _NOT_KANA.sub("", word["pron"])) for word in analysed]

    def phones(self, text: str) -> list[str]:
        spoken = (label for piece in labels(text) for label in piece[1:-1])
        return [label.split("-")[1].split("+")[0] for label in spoken]
