"""Reporting each saying of a keyword once, although several windows hold it. It loads no engine."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from kowairo.language.pronunciation import letters

_TO_HIRAGANA = {code + 0x60: code for code in range(ord("ぁ"), ord("ゖ") + 1)}
_SHORTEST_STEM = 4  # An echo of "stopped" may be heard as "stop", but hardly "good" as "go".


@dataclass(frozen=True)
class Spotted:
    """A keyword in a window of audio."""

    text: str
    """The keyword as it is listed."""
    confidence: float
    """From 0 to 1."""
    at_s: float
    """Seconds from the start of the window to the middle of the word."""
    slack_s: float
    """How far from `at_s` another window may place the same saying."""


class KeywordHistory:
    """The recent sayings of one stream. Its windows come in order, and any may be left out."""

    def __init__(self) -> None:
        self._sayings: list[tuple[str, float]] = []

    def new(
        self, spotted: Sequence[Spotted], window_end_s: float, window_length_s: float
    ) -> list[Spotted]:
        """Those of a window's keywords that no earlier window has reported.

        Each earlier saying accounts for one of them at most, the nearest. So a word that is
        repeated quickly counts again even if it lies within the slack of the one before.
        """
        start = window_end_s - window_length_s
        sayings = [saying for saying in self._sayings if saying[1] > start - window_length_s]
        pairs = sorted(
            (distance, number, earlier)
            for (number, word), (earlier, (text, at)) in product(
                enumerate(spotted), enumerate(sayings)
            )
            if word.text == text and (distance := abs(start + word.at_s - at)) <= word.slack_s
        )
        known: dict[int, int] = {}
        for _, number, earlier in pairs:
            if number not in known and earlier not in known.values():
                known[number] = earlier
        fresh = [word for number, word in enumerate(spotted) if number not in known]
        self._sayings = sayings + [(word.text, start + word.at_s) for word in fresh]
        return fresh


def occurs_in(keyword_text: str, robot_text: str) -> bool:
    """Whether the robot says the keyword, whatever the case, width, kana or punctuation."""
    keyword = letters(keyword_text).translate(_TO_HIRAGANA)
    if not keyword.isascii():
        return keyword in letters(robot_text).translate(_TO_HIRAGANA)
    pattern = r"(?<![a-z0-9])" + r"\W*".join(keyword)
    pattern += r"(?![a-z0-9])" if len(keyword) < _SHORTEST_STEM else ""
    said = unicodedata.normalize("NFKC", robot_text).casefold()
    return bool(keyword and re.search(pattern, said))
