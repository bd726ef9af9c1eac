"""Reading a transcript in the light of the user's lists."""

from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from kowairo.commands.list_files import ListFiles
from kowairo.commands.results import Interpretation
from kowairo.config import Settings
from kowairo.interfaces import Entry, Transcript
from kowairo.language.pronunciation import letters, pronouncer
from kowairo.language.scripts import written_language

if TYPE_CHECKING:
    from kowairo.commands.names import NameSpeller
    from kowairo.commands.understanding import Understander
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
        self.notices, self.phrases, self.words, self.references = [], [], [], []
        self._speller = cache(self._make_speller)
        self._understander: Understander | None = None
        if files.phrases or files.intents or files.words or settings.wake:
            self._load(files, settings)

    def _load(self, files: ListFiles, settings: Settings) -> None:
        # These are imported here, so that a daemon without lists starts without them.
        from kowairo.commands.command_set import CommandSet, unpronounceable
        from kowairo.commands.lists import doubtful_readings, read_list
        from kowairo.commands.understanding import Understander

        languages = settings.languages
        self.words = read_list(files.words, languages, phrases=False)
        for language in languages if self.words else ():
            self._speller(language)

        def spoken(text: str) -> str:
            return (
                self._speller(written_language(text, languages)).spoken(text)
                if self.words
                else text
            )

        listed = read_list(files.phrases, languages, phrases=True)
        self.phrases = [
            replace(entry, spoken=spoken(entry.text)) if entry.spoken == entry.text else entry
            for entry in listed
        ]
        self.references = [(e.spoken, written_language(e.spoken, languages)) for e in self.phrases]
        commands = CommandSet(self.phrases, files.intents, languages, spoken)
        texts = [entry.spoken for entry in (*self.phrases, *self.words)]
        self.notices = commands.notices + unpronounceable(texts, languages, "a reading")
        self.notices += doubtful_readings(listed, languages)
        self._understander = Understander(commands, settings.wake)

    def respell(self, text: str, language: str) -> str:
        """`text` with listed words spelled as they are listed."""
        return self._speller(language).respell(text).text if self.words else text

    def interpret(
        self, transcript: Transcript, language: str, evidence: "Evidence | None" = None
    ) -> Interpretation:
        """What was said in `language`. `evidence` comes from the nearest speaker's profile."""
        heard, decoder = Entry(transcript.text, transcript.text), transcript.decoder
        score = partial(decoder.score, language=language) if decoder else None
        if self.words:
            heard = self._speller(language).respell(transcript.text, score)
        result = Interpretation(heard.text, heard.spoken, None, language)
        if self._understander and transcript.speech and letters(heard.text):
            result = self._understander.understand(result, transcript, evidence)
        # The reading is that of the transcript, by the user's own reading if it is an entry.
        as_listed = result.command and letters(result.command.phrase or "") == letters(heard.text)
        sounds, spoken = pronouncer(language), result.spoken if as_listed else heard.spoken
        reading = sounds.reading(spoken) if sounds.reader else None
        return replace(result, reading=reading)

    def _make_speller(self, language: str) -> "NameSpeller":
        from kowairo.commands.names import NameSpeller

        # Japanese has names in Latin letters, but other languages have none in kana.
        usable = [
            e
            for e in self.words
            if language == "ja" or written_language(e.spoken, (language, "ja")) == language
        ]
        return NameSpeller(usable, pronouncer(language))
