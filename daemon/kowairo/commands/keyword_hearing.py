"""What the keyword spotter may ask a recogniser about a window of audio."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from kowairo.interfaces import Samples

UNHEARD = -11.0
"""A search gives up on a keyword below this log probability."""


@dataclass(frozen=True)
class WindowTranscript:
    """A window, transcribed in one language."""

    text: str
    scores: Sequence[float]
    """The log probability of each character."""
    keywords: Mapping[str, float]
    """The log probability of each keyword at its best place, whether the text has it or not."""


class WindowHearing(Protocol):
    """A window in the recogniser, which does no more work than it is asked for."""

    @property
    def frames(self) -> Samples:
        """The output of block 6 of Whisper small's encoder, every 20 ms. It is cheap."""

    def language_score(self, language: str) -> float:
        """The log probability that the window is in `language`."""

    def search(self, language: str, spellings: Mapping[str, str]) -> WindowTranscript:
        """Transcribe it and weigh keywords. `spellings` maps each way to write one to it."""

    def expect(
        self, language: str, spellings: Sequence[str], span: tuple[float, float] | None
    ) -> float:
        """The log probability of a word when the recogniser has been told to expect it.

        The word begins the `span` of seconds. Without a span, it is all that the window holds.
        """


class KeywordEar(Protocol):
    """A recogniser as the spotter uses it. Several threads may use it at the same time."""

    def listen(self, samples: Samples) -> WindowHearing: ...

    def rarity(self, spelling: str, language: str) -> float:
        """A measure that grows with the negative logarithm of the word's frequency."""


@runtime_checkable
class KeywordRecognizer(Protocol):
    """A recogniser that can weigh keywords which its best transcript does not have."""

    def keyword_ear(self) -> KeywordEar: ...
