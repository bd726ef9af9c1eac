"""Whisper's tokens, and the part of them that a language needs.

Scoring all 51,865 tokens is a third of the decoder's work, and most are words of other languages.
So the tokens are stored in groups by script, and a language uses only its own groups.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from kowairo_plugins.whisper.runtime import reading

FILE = "tokens.msgpack"
GROUPS = ("common", "cjk", "latin", "other")
_GROUPS_OF = {"ja": ("common", "cjk"), "zh": ("common", "cjk"), "en": ("common", "latin")}
# Whisper often writes Hindi in the script of Urdu. These bytes begin every letter of that script.
_WRONG_SCRIPT = {"hi": re.compile(rb"[\xd8-\xdb]")}
_WORD = re.compile(r"[\w\ufffd]")
_CLOSING = {mark.encode() for mark in "。.!?！？"}


class TokenTable(msgspec.Struct):
    """The tokens of a model, by their numbers in the official checkpoint."""

    pieces: list[bytes]
    """The UTF-8 bytes of each token of text. The end of text is the next number."""
    special: dict[str, int]
    """Such as "transcribe" and "ja"."""
    languages: list[str]
    groups: dict[str, list[int]]
    """The tokens of each output graph. The group "special" is used only to choose the language."""
    suppressed: list[int]
    suppressed_first: list[int]


class Tokens:
    """A model's table of tokens, and its tokenizer, which is loaded only if text is encoded."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with reading(folder / FILE) as file:
            self.table = msgspec.msgpack.decode(file.read_bytes(), type=TokenTable)

    @cached_property
    def tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        with reading(self._folder / "tokenizer.json") as file:
            return Tokenizer.from_file(str(file))


class Vocabulary:
    """The tokens of one language, numbered from 0."""

    def __init__(self, tokens: Tokens, language: str) -> None:
        self._tokens, table = tokens, tokens.table
        self.language = language
        self.groups = _GROUPS_OF.get(language, GROUPS)
        self.official = np.concatenate([table.groups[group] for group in self.groups])
        """Each token's number in the checkpoint."""
        self.end = int(np.flatnonzero(self.official == len(table.pieces))[0])
        """The end of text."""
        spelled = [*table.pieces, b""]
        self.pieces = [spelled[number] for number in self.official]
        """Each token's UTF-8 bytes, which may be part of a character."""
        unwanted = np.isin(self.official, table.suppressed)
        if language in _WRONG_SCRIPT:
            unwanted |= [bool(_WRONG_SCRIPT[language].search(piece)) for piece in self.pieces]
        self.suppressed = np.flatnonzero(unwanted)
        """Tokens that Whisper must not write, such as the brackets around a sound's name."""
        self.suppressed_first = np.flatnonzero(np.isin(self.official, table.suppressed_first))
        """Tokens that must not begin a text."""
        self.closing = np.array([n for n, piece in enumerate(self.pieces) if piece in _CLOSING])
        """The marks that close a sentence."""

    def is_word(self, token: int) -> bool:
        """Whether a token spells some sound, and is not only spaces and punctuation."""
        return bool(_WORD.search(self.pieces[token].decode(errors="replace")))

    def decode(self, tokens: Iterable[int]) -> str:
        """The text of `tokens`, without any unfinished character."""
        return b"".join(self.pieces[token] for token in tokens).decode(errors="ignore")

    def encode(self, text: str) -> list[int]:
        """The tokens of exactly `text`. A token of another language is spelled in shorter ones."""
        table, tokens = self._tokens.table, []
        tokenizer = self._tokens.tokenizer
        tokenizer.encode_special_tokens = True  # A text that looks like a control token is text.
        for number in tokenizer.encode(text, add_special_tokens=False).ids:
            rest = table.pieces[number]
            while rest:
                size = next(n for n in range(len(rest), 0, -1) if rest[:n] in self._numbers)
                tokens.append(self._numbers[rest[:size]])
                rest = rest[size:]
        return tokens

    @cached_property
    def _numbers(self) -> dict[bytes, int]:
        return {piece: token for token, piece in enumerate(self.pieces)}
