"""Reading a transcript in the light of the user's lists."""

from dataclasses import replace
from typing import TYPE_CHECKING

from kowairo.commands.list_files import ListFiles
from kowairo.commands.lists import read_list
from kowairo.commands.matcher import PhraseMatcher
from kowairo.commands.names import NameSpeller
from kowairo.commands.results import Command, Interpretation
from kowairo.config import Settings
from kowairo.interfaces import Entry, Transcript
from kowairo.language.pronunciation import letters, pronouncer
from kowairo.language.scripts import written_language

if TYPE_CHECKING:
    from kowairo.hmm.spotter import Evidence


class Interpreter:
    """The phrases, intents, words and wake name. Any thread may use it once it is built."""

    notices: list[str]
    """What the user should be told about the lists."""
    phrases: list[Entry]
    words: list[Entry]
    references: list[tuple[str, str]]
    """The spoken text and the language of each phrase, which are worth rendering ahead."""

    def __init__(self, files: ListFiles, settings: Settings) -> None:
        languages, self._first = settings.languages, settings.first_language
        self.notices = []
        self.words = read_list(files.words, languages, phrases=False)
        self._names = {one: NameSpeller(self.words, pronouncer(one)) for one in languages or ["ja"]}
        self.phrases = [
            replace(entry, spoken=self._names[self._first].respell(entry.text).spoken)
            if entry.spoken == entry.text
            else entry
            for entry in read_list(files.phrases, languages, phrases=True)
        ]
        self._matchers = {one: PhraseMatcher(self.phrases, pronouncer(one)) for one in self._names}
        self.references = [(e.spoken, written_language(e.spoken, languages)) for e in self.phrases]

    def respell(self, text: str, language: str) -> str:
        """`text` with listed words spelled as they are listed."""
        return self._names[language].respell(text).text if language in self._names else text

    def interpret(
        self, transcript: Transcript, language: str, evidence: "Evidence | None" = None
    ) -> Interpretation:
        """What was said in `language`. `evidence` comes from the nearest speaker's profile."""
        heard, phrase = Entry(transcript.text, transcript.text), None
        if language in self._names:
            heard = self._names[language].respell(transcript.text, transcript.phones)
            if transcript.speech:
                phrase = self._matchers[language].match(transcript, heard, evidence)
        if phrase and letters(phrase.text) == letters(heard.text):
            heard = replace(heard, spoken=phrase.spoken)
        reader = pronouncer(language).reader
        return Interpretation(
            heard.text,
            (phrase or heard).spoken,
            reader.reading(heard.spoken) if reader else None,
            language,
            Command(phrase.text, None, {}, transcript.confidence) if phrase else None,
        )
