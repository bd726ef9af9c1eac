"""The words of a list that a recogniser is told to expect, when it listens a second time.

Whisper dislikes rare words, and writes "dark rose" for "dark roast". With the list's words as its
prompt it writes them readily if they were said, and still writes an unlisted word that is clear.
Whole sentences do worse as a prompt, because Whisper copies them whatever it hears.
"""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz, process

from kowairo.commands.grammar import LongRange, Node, Options

_MOST_TERMS = 32
_WORD = re.compile(r"[^\W\d_][\w'’]{2,}")
"""Shorter words and numbers are common enough."""
_PROMPTS = {"en": "Words that you may hear: {}. Now listen."}
"""After a bare list, Whisper tends to write the speech as more items, with commas between them."""


class Glossary:
    """The terms of a tree of templates: its values of two words, and all other words."""

    def __init__(self, root: Node, language: str) -> None:
        self._prompt = _PROMPTS.get(language, "{}.")
        texts = {" ".join(text.split()) for text in _texts(root, set())}
        pairs = {text for text in texts if len(_WORD.findall(text)) == len(text.split()) == 2}
        words = {word for text in texts for word in _WORD.findall(text)}
        self._terms = sorted(pairs | words - {word for pair in pairs for word in pair.split()})

    def hint(self, heard: str) -> str:
        """A prompt with the terms that are most like a part of the transcript."""
        found = process.extract(
            heard, self._terms, scorer=fuzz.partial_ratio, processor=str.lower, limit=_MOST_TERMS
        )
        return self._prompt.format(", ".join(sorted(term for term, *_ in found)))


def _texts(node: Node, seen: set[int]) -> Iterator[str]:
    """The text of every option. A node that many templates share is visited once."""
    if id(node) in seen or isinstance(node, LongRange):
        return
    seen.add(id(node))
    if isinstance(node, Options):
        yield from (option.spoken or option.text for option in node.options)
    else:
        for item in node.items:
            yield from _texts(item, seen)
