"""Keyword spotting: which listed words a short window of audio holds."""

from dataclasses import replace

import numpy as np

from kowairo.audio.keyword_windows import HOP, LENGTH, KeywordWindow
from kowairo.commands.keyword_acceptance import Traits, accepted
from kowairo.commands.keyword_candidates import KeywordCandidate, candidates
from kowairo.commands.keyword_hearing import KeywordRecognizer, WindowTranscript
from kowairo.commands.keyword_history import Spotted
from kowairo.commands.keyword_list import KeywordList, spellings_of
from kowairo.commands.list_files import ListFile
from kowairo.commands.lists import read_list
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import FRAME, RATE, Recognizer

MOST_KEYWORDS = 500

_SPARE_S = HOP * FRAME / RATE + 0.15
"""A window is this much longer than a keyword, so that one of them holds the word whole."""
_LONGEST_S = LENGTH * FRAME / RATE
_SHOUT_S = 0.4  # Before a pause, a word may have been drawn out by this much more.
_BLUR_S = 0.35  # Without the recogniser's timing, a word may lie this far from its estimate.


class KeywordSpotter:
    """It keeps nothing from one window to the next, so several threads may use it at once."""

    def __init__(self, file: ListFile, settings: Settings, recognizer: Recognizer) -> None:
        entries = read_list(file, settings.languages, phrases=True)
        if len(entries) > MOST_KEYWORDS:
            raise KowairoError(f"{file.name} has over {MOST_KEYWORDS} keywords; use --phrases")
        self.keywords = KeywordList(entries, settings.languages)
        longest = max(self.keywords.length, key=self.keywords.longest_s)
        if self.keywords.longest_s(longest) > _LONGEST_S:
            raise KowairoError(
                f"{file.name}: {longest!r} is too long for a keyword; "
                "list a word or two of it, or use --phrases"
            )
        self._needed_s = self.keywords.longest_s(longest) + _SPARE_S
        self._recognizer, self._language = recognizer, settings.first_language
        self._ear = None
        self.traits: dict[str, Traits] = {}
        if isinstance(recognizer, KeywordRecognizer):
            self._ear = recognizer.keyword_ear(self.keywords.spellings)
            for entry in entries:
                language = self.keywords.language[entry.text]
                written = spellings_of(entry.text, entry.spoken, language)
                rarity = min(self._ear.rarity(spelling, language) for spelling in written)
                self.traits[entry.text] = Traits(self.keywords.length[entry.text], rarity)

    def spot(self, window: KeywordWindow) -> list[Spotted]:
        """The keywords in `window`, in the order in which they were said."""
        if not self._ear:
            return self._in_transcript(window)
        return accepted(self.candidates(window), self.traits)

    def candidates(self, window: KeywordWindow) -> list[KeywordCandidate]:
        """The keywords that may be in `window`, however unlikely, if the recogniser weighs them.

        To save time, only as much of the window's end is heard as the longest keyword needs.
        """
        needed = round((self._needed_s + _SHOUT_S * window.paused) * RATE)
        part = replace(window, samples=window.samples[-needed:])
        skipped_s = (len(window.samples) - len(part.samples)) / RATE
        found = candidates(self._ear.hear(part) if self._ear else [], part, self.keywords)
        return [replace(candidate, word=candidate.word.later(skipped_s)) for candidate in found]

    def _in_transcript(self, window: KeywordWindow) -> list[Spotted]:
        """With any recogniser: the keywords in its text, which is spread evenly over the window."""
        stream = self._recognizer.open()
        stream.feed(window.samples)
        transcript = stream.finish()
        text = transcript.text if transcript.speech else ""
        times = np.linspace(0, len(window.samples) / RATE, len(text) + 1).tolist()
        hearing = WindowTranscript(
            transcript.language or self._language, 1.0, text, times, [0] * len(text)
        )
        return [
            Spotted(
                sighting.keyword,
                transcript.confidence,
                sighting.start_s - _BLUR_S,
                sighting.next_s + _BLUR_S,
                self.keywords.language[sighting.keyword],
            )
            for sighting in dict.fromkeys(self.keywords.in_text(hearing))
        ]
