"""Japanese readings and the Japanese reference voice, from Open JTalk."""

import os
import re
import textwrap
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import pyopenjtalk
import soxr
from pyopenjtalk.htsengine import HTSEngine

from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Samples

_LONGEST_PIECE = 150  # characters; Open JTalk overruns its buffers on a few hundred
_NOT_KANA = re.compile("[^ァ-ヶー]")
_lock = Lock()


@cache
def _frontend() -> Any:
    return pyopenjtalk.OpenJTalk(dn_mecab=pyopenjtalk.OPEN_JTALK_DICT_DIR)


def _analysed(text: str) -> list[list[Any]]:
    """The words of each piece of `text` that has anything to pronounce."""
    pieces = textwrap.wrap(text.replace("\0", ""), _LONGEST_PIECE)
    with _lock:
        analysed = [_frontend().run_frontend(piece) for piece in pieces]
    return [words for words in analysed if any(word["mora_size"] for word in words)]


def _labels(words: list[Any]) -> list[str]:
    with _lock:
        return _frontend().make_label(words)


class JapaneseReader:
    """Kana as pronounced (コンニチワ), and Open JTalk's phones, with unvoiced vowels in capitals."""

    def reading(self, text: str) -> str:
        kana = "".join(word["pron"] for words in _analysed(text) for word in words)
        return _NOT_KANA.sub("", kana)

    def phones(self, text: str) -> list[str]:
        labels = (label for words in _analysed(text) for label in _labels(words)[1:-1])
        return [label.split("-")[1].split("+")[0] for label in labels]


class OpenJTalk:
    """The voice "Mei (normal)" that comes with pyopenjtalk, or the .htsvoice file `voice`."""

    def __init__(self, language: str = "ja", voice: str | None = None) -> None:
        if language != "ja":
            raise KowairoError(f"Open JTalk reads only Japanese, not {language!r}; use espeak")
        if voice and not Path(voice).is_file():
            raise KowairoError(f"the voice {voice} is not there; name an .htsvoice file")
        self._engine = HTSEngine(os.fsencode(voice or pyopenjtalk.DEFAULT_HTS_VOICE))

    def synthesize(self, text: str, speed: float = 1.0) -> Samples:
        pieces = [np.empty(0)]
        for words in _analysed(text):
            self._engine.set_speed(speed)
            pieces.append(self._engine.synthesize(_labels(words)))
        samples = np.concatenate(pieces, dtype=np.float32) / np.float32(32768)
        return soxr.resample(samples, self._engine.get_sampling_frequency(), RATE)
