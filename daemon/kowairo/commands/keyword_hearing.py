"""What a recogniser tells the keyword spotter about a window of audio."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from kowairo.audio.keyword_windows import KeywordWindow


@dataclass(frozen=True)
class Sighting:
    """A place in a window where a keyword may have been said."""

    keyword: str
    score: float
    """The log probability of the keyword at this place."""
    start_s: float
    """Where its first token was heard, in seconds from the start of the window."""
    last_s: float
    """Where its last token was heard."""
    next_s: float
    """Where the recogniser listened for what follows it."""


@dataclass(frozen=True)
class WindowTranscript:
    """A window, transcribed in one language."""

    language: str
    share: float
    """The probability that the speech is in this language."""
    text: str
    times: Sequence[float]
    """Where each character of the text was heard, and then where the text ended."""
    scores: Sequence[float]
    """The log probability of each character."""
    sightings: Sequence[Sighting] = ()
    """The keywords whose spellings were likely anywhere, whether the text has them or not."""


class KeywordEar(Protocol):
    """A recogniser's search for some keywords. Several threads may use it at the same time."""

    def hear(self, window: KeywordWindow) -> list[WindowTranscript]:
        """The window in each language that it may be in."""

    def rarity(self, spelling: str, language: str) -> float:
        """A measure that grows with the negative logarithm of the word's frequency."""


@runtime_checkable
class KeywordRecognizer(Protocol):
    """A recogniser that can weigh keywords which its best transcript does not have."""

    def keyword_ear(self, spellings: Mapping[str, Mapping[str, str]]) -> KeywordEar:
        """`spellings` maps each language to the ways of writing keywords, each to its keyword."""
