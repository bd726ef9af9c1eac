"""Keyword spotting: which listed words a short window of audio holds."""

import re
from contextlib import suppress

from kowairo.audio.keyword_windows import LENGTH, KeywordWindow
from kowairo.commands.keyword_acceptance import accepted
from kowairo.commands.keyword_candidates import CandidateFinder
from kowairo.commands.keyword_hearing import KeywordRecognizer
from kowairo.commands.keyword_history import Spotted
from kowairo.commands.keyword_list import KeywordForm, keyword_forms, sounding
from kowairo.commands.list_files import ListFile
from kowairo.commands.lists import doubtful_readings, read_list
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import FRAME, RATE, Recognizer
from kowairo.language.scripts import written_language

MOST_KEYWORDS = 500

_LONGEST_S = LENGTH * FRAME / RATE
_SEVERAL = re.compile(r"\s[#＃]|[(（、/／]|[,;]\s")
"""These mark a note, or a second word on the same line."""
_BLUR_S = 0.35  # A word may lie this far from the place that its share of a text suggests.


class KeywordSpotter:
    """It keeps nothing from one window to the next, so several threads may use it at once."""

    def __init__(self, file: ListFile, settings: Settings, recognizer: Recognizer) -> None:
        entries = read_list(file, settings.languages, phrases=True)
        if len(entries) > MOST_KEYWORDS:
            raise KowairoError(f"{file.name} has over {MOST_KEYWORDS} keywords; use --phrases")
        if crowded := next((entry for entry in entries if _SEVERAL.search(entry.spoken)), None):
            raise KowairoError(
                f"{file.name}: {crowded.text!r} seems to be several words, or to have a note; "
                "put each keyword alone on its line, without punctuation"
            )
        forms = keyword_forms(entries, settings.languages)
        self.notices = doubtful_readings(entries, settings.languages)
        """What the user should be told about the list."""
        if silent := next((form for form in forms if not _readable(form)), None):
            raise KowairoError(
                f"{file.name}: {silent.keyword!r} cannot be read in {silent.language!r}; "
                "give its reading after a comma, or add its language to --language"
            )
        self._forms = [form for form in forms if form.longest_s <= _LONGEST_S]
        fitting = {form.keyword for form in self._forms}
        if unfit := next((f for f in forms if f.keyword not in fitting), None):
            raise KowairoError(
                f"{file.name}: {unfit.keyword!r} is too long for a keyword; "
                "list a word or two of it, or use --phrases"
            )
        self._recognizer, self._language = recognizer, settings.first_language
        self._finder: CandidateFinder | None = None
        if isinstance(recognizer, KeywordRecognizer):
            ear = recognizer.keyword_ear()
            # For a language that eSpeak NG cannot read, the recogniser's text must serve.
            with suppress(KowairoError):
                self._finder = CandidateFinder(self._forms, ear)

    def spot(self, window: KeywordWindow) -> list[Spotted]:
        """The keywords in `window`, in the order in which they were said."""
        if self._finder:
            return accepted(self._finder.candidates(window))
        return self._in_transcript(window)

    def _in_transcript(self, window: KeywordWindow) -> list[Spotted]:
        """With any recogniser: the keywords in its text, which is spread evenly over the window."""
        stream = self._recognizer.open()
        stream.feed(window.samples)
        heard = stream.finish()
        text, spoken = heard.text if heard.speech else "", heard.language or self._language
        character_s = len(window.samples) / RATE / max(1, len(text))
        found: dict[int, Spotted] = {}
        # A Japanese transcript may have an English word in Latin letters.
        for language in dict.fromkeys([spoken, *(form.language for form in self._forms)]):
            for form, place in sounding(text, language, self._forms):
                # English that the Japanese reader reads alike, as "stoop", is another word.
                if language == spoken or language != "ja" or not text[place].isascii():
                    times = place.start * character_s - _BLUR_S, place.stop * character_s + _BLUR_S
                    found.setdefault(place.start, Spotted(form.keyword, heard.confidence, *times))
        return [found[start] for start in sorted(found)]


def _readable(form: KeywordForm) -> bool:
    """English would take kana for letters, but could never hear them."""
    script = written_language(form.spoken, (form.language, "ja", "ko"))
    return bool(form.sound) and script == form.language
