"""Keyword spotting: which listed words a short window of audio holds."""

import math

import numpy as np

from kowairo.audio.keyword_windows import KeywordWindow
from kowairo.commands.keyword_hearing import Hearing, KeywordRecognizer, Sighting
from kowairo.commands.keyword_history import Spotted
from kowairo.commands.keyword_list import KeywordList
from kowairo.commands.list_files import ListFile
from kowairo.commands.lists import read_list
from kowairo.config import Settings
from kowairo.interfaces import RATE, Recognizer, Samples

_SLACK_S = 0.25


class KeywordSpotter:
    """It keeps nothing from one window to the next, so several threads may use it at once."""

    def __init__(self, file: ListFile, settings: Settings, recognizer: Recognizer) -> None:
        entries = read_list(file, settings.languages, phrases=True)
        self.keywords = KeywordList(entries, settings.languages)
        self._recognizer, self._language = recognizer, settings.first_language
        self._ear = None
        if isinstance(recognizer, KeywordRecognizer):
            self._ear = recognizer.keyword_ear(self.keywords.spellings)

    def spot(self, window: KeywordWindow) -> list[Spotted]:
        """The keywords in `window`, in the order in which they were said."""
        found: list[Sighting] = []
        for hearing in self._transcribed(window.samples):
            found += self.keywords.in_text(hearing)
        slack = len(window.samples) / RATE
        return [
            Spotted(s.keyword, math.exp(s.score), (s.start_s + s.next_s) / 2, slack) for s in found
        ]

    def _transcribed(self, samples: Samples) -> list[Hearing]:
        """Any recogniser's text, with its characters spread evenly over the window."""
        stream = self._recognizer.open()
        stream.feed(samples)
        transcript = stream.finish()
        text = transcript.text if transcript.speech else ""
        times = np.linspace(0, len(samples) / RATE, len(text) + 1).tolist()
        scores = [math.log(max(transcript.confidence, 1e-6))] * len(text)
        return [Hearing(transcript.language or self._language, 1.0, text, times, scores)]
