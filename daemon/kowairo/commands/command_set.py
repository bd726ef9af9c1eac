"""All the commands of a phrase list and an intents file, sorted by their language."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from kowairo.commands.grammar import Goal, Node, Option, Sentence
from kowairo.commands.list_files import ListFile
from kowairo.commands.matcher import Matcher
from kowairo.errors import KowairoError
from kowairo.interfaces import Entry
from kowairo.language.notation import as_said
from kowairo.language.pronunciation import pronouncer
from kowairo.language.scripts import written_language

if TYPE_CHECKING:
    from kowairo.hmm.spotter import Evidence

_MOST_SHOWN = 10
_UNSAID_SIGNS = re.compile(
    r"[^\w\s\u0300-\u036f\u0900-\u0dff'’\"“”.,;:!?¿¡、。・「」『』()\-–〜~…]"
)
_KANJI = re.compile("[㐀-鿿\U00020000-\U0003ffff]")


class CommandSet:
    """A matcher for each language that has commands, and what the user should be told."""

    def __init__(
        self,
        phrases: Sequence[Entry],
        intents: ListFile | None,
        languages: Sequence[str],
        spoken: Callable[[str], str] = str,
    ) -> None:
        """`spoken` puts the word list's readings into a piece of a template."""
        self._spoken = spoken
        self.matchers: dict[str, Matcher] = {}
        self._phrases = phrases
        self.notices: list[str] = []
        sentences: dict[str, list[Option]] = {}
        for entry in phrases:
            option = Option(entry.text, Goal(entry.text), entry.spoken)
            sentences.setdefault(written_language(entry.spoken, languages), []).append(option)
        if intents:
            self._add_intents(intents, languages, sentences)
        for language, options in sentences.items():
            self.matchers[language] = Matcher(language, options)

    def favoured(self, evidence: "Evidence | None") -> Sentence | None:
        """The phrase that a speaker's models find likeliest."""
        if not (evidence and self._phrases) or (index := evidence.phrase()) is None:
            return None
        entry = self._phrases[index]
        return Sentence(entry.text, entry.spoken, Goal(entry.text))

    def _add_intents(
        self, file: ListFile, languages: Sequence[str], sentences: dict[str, list[Option]]
    ) -> None:
        """The phrases of the file's language are taken out of `sentences` to join it."""
        from kowairo.commands.intents import IntentCompiler
        from kowairo.commands.intents_file import read_intents

        parsed = read_intents(file, written_language(re.sub("#.*", "", file.text), languages))
        if languages and parsed.language not in languages:
            raise KowairoError(
                f"{file.name} is in the language {parsed.language!r}, which is not listened for; "
                "add it to --language"
            )
        compiled, language = IntentCompiler(parsed, file.name, self._spoken), parsed.language
        templates: list[Node] = compiled.templates
        plain = [*sentences.pop(language, ()), *compiled.plain]
        self.matchers[language] = Matcher(language, plain, templates, parsed.skip_words)
        texts = sorted(map(self._spoken, compiled.texts))
        self.notices += unpronounceable(texts, [language], "it in words, with `in:` and `out:`")


def unpronounceable(texts: Iterable[str], languages: Sequence[str], remedy: str) -> list[str]:
    """A notice about the texts that hold a sign or a kanji with no reading, if there are any."""
    silent = [text for text in texts if not _pronounceable(text, written_language(text, languages))]
    shown = ", ".join(silent[:_MOST_SHOWN]) + ", ..." * (len(silent) > _MOST_SHOWN)
    return [f"a part of these cannot be pronounced: {shown}; give {remedy}"] if silent else []


def _pronounceable(text: str, language: str) -> bool:
    if _UNSAID_SIGNS.search(text) and _UNSAID_SIGNS.search(as_said(f"1{text}", language)):
        return False
    return language != "ja" or all(map(_has_reading, _KANJI.findall(text)))


@cache
def _has_reading(kanji: str) -> bool:
    return bool(pronouncer("ja").reading(kanji + "を")[:-1])
