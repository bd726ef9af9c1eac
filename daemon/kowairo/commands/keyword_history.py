"""Reporting each saying of a keyword once, although several windows hold it. It loads no engine."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from kowairo.language.pronunciation import TO_KATAKANA, letters

_LEAST_OVERLAP = 0.4  # Words that overlap by less than this share follow each other.
_REMEMBERED_S = 2.0  # A later window may reach further back than this one does.
_DOUBTED, _SURE = 0.8, 0.98  # A doubted keyword must not hide another that is sure.
_SHORTEST_STEM = 4  # An echo of "stopped" may be heard as "stop", but hardly "good" as "go".


@dataclass(frozen=True)
class Spotted:
    """A keyword in a window of audio."""

    text: str
    """The keyword as it is listed."""
    confidence: float
    """From 0 to 1."""
    start_s: float
    """Seconds from the start of the window."""
    end_s: float

    def overlap(self, other: "Spotted") -> float:
        """The share of the shorter word that both cover, or 0 if they are different sayings.

        One saying may be heard as "stop" and as ストップ, so different keywords compete for a
        place. They do not if one includes the other, as "help me" includes "help".
        """
        short, long = sorted((letters(self.text), letters(other.text)), key=len)
        if short != long and short in long:
            return 0.0
        common = min(self.end_s, other.end_s) - max(self.start_s, other.start_s)
        shorter = min(self.end_s - self.start_s, other.end_s - other.start_s)
        return common / shorter if common > _LEAST_OVERLAP * shorter > 0 else 0.0

    def corrects(self, earlier: "Spotted") -> bool:
        """Whether this is another keyword, and far surer. The earlier one may be half of it."""
        return (
            self.text != earlier.text and earlier.confidence < _DOUBTED and self.confidence > _SURE
        )

    def later(self, seconds: float) -> "Spotted":
        """The same word, timed from an earlier start."""
        return replace(self, start_s=self.start_s + seconds, end_s=self.end_s + seconds)


class KeywordHistory:
    """The recent sayings of one stream. Its windows come in order, and any may be left out."""

    def __init__(self) -> None:
        self._sayings: list[Spotted] = []

    def new(
        self, spotted: Sequence[Spotted], window_end_s: float, window_length_s: float
    ) -> list[Spotted]:
        """Those of a window's keywords that no earlier window has reported.

        Each earlier saying accounts for one of them at most, the one that it overlaps most. So
        a word that is repeated quickly counts again even if it is placed only roughly.
        """
        start = window_end_s - window_length_s
        words = [word.later(start) for word in spotted]
        sayings = [saying for saying in self._sayings if saying.end_s > start - _REMEMBERED_S]
        pairs = sorted(
            (-overlap, number, earlier)
            for (number, word), (earlier, saying) in product(enumerate(words), enumerate(sayings))
            if (overlap := word.overlap(saying)) and not word.corrects(saying)
        )
        known: dict[int, int] = {}
        for _, number, earlier in pairs:
            if number not in known and earlier not in known.values():
                known[number] = earlier
        fresh = [number for number in range(len(words)) if number not in known]
        self._sayings = sayings + [words[number] for number in fresh]
        return [spotted[number] for number in fresh]


def occurs_in(keyword_text: str, robot_text: str) -> bool:
    """Whether the robot says the keyword, whatever the case, width, kana or punctuation."""
    keyword = letters(keyword_text).translate(TO_KATAKANA)
    if not keyword.isascii():
        return keyword in letters(robot_text).translate(TO_KATAKANA)
    pattern = r"(?<![a-z0-9])" + r"\W*".join(keyword)
    pattern += r"(?![a-z0-9])" if len(keyword) < _SHORTEST_STEM else ""
    said = unicodedata.normalize("NFKC", robot_text).casefold()
    return bool(keyword and re.search(pattern, said))
