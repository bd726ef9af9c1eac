"""How well sounds fit a phone network's probabilities for one utterance."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from kowairo.commands.phone_network import BLOCKS, FILE, PHONES, phone_probabilities
from kowairo.interfaces import Decoder, Samples

_FLOOR = 1e-6
"""The least probability of a phone in a frame."""
_ABOUT_AS_WELL = 2.0
"""In log probability. Of the requests in the trials, 99% lead their report by more."""


class HeardPhones:
    """`probabilities` are logarithms, with a row for each frame and a column for each phone."""

    def __init__(self, probabilities: Samples, phones: str = PHONES) -> None:
        """`phones` has a letter for each column, and the first is the blank."""
        self._phones = phones
        self.frames = np.logaddexp(probabilities, np.log(_FLOOR), dtype=np.float64)
        self._chances = np.pad(np.exp(self.frames), ((0, 0), (0, 1)))
        self.likeliest = "".join(phones[n] for n, _ in groupby(probabilities.argmax(1)) if n)
        """The sound that is heard if each frame is taken at its word."""

    def fits(self, sounds: Sequence[str]) -> list[float]:
        """The log probability of each sound over all of its alignments (Graves and others, 2006).

        A sound is a chain with a blank, which may be passed over, between any two phones. The
        chains are laid end to end with impossible states between them, so that one pass of the
        forward algorithm sums them all.
        """
        gap, links, find = len(self._phones), [], self._phones.find
        for sound in sounds:
            links += [gap, gap, 0, *(n for phone in sound for n in (max(find(phone), 0), 0))]
        lengths = np.array([2 * len(sound) + 3 for sound in sounds])
        columns, ends = np.array(links), np.cumsum(lengths)
        starts, skip = ends - lengths, columns[2:] != columns[:-2]
        sums, totals = np.zeros(len(columns)), np.zeros(len(sounds))
        sums[starts + 2] = 1
        for number, frame in enumerate(self._chances, 1):
            sums[2:] += sums[1:-1] + sums[:-2] * skip
            sums *= frame[columns]
            if number % 16 == 0:  # The sums are scaled up before they underflow.
                scales = np.maximum.reduceat(sums, starts)
                sums /= np.repeat(scales, lengths)
                totals += np.log(scales)
        return (totals + np.log(sums[ends - 1] + sums[ends - 2] + 1e-300)).tolist()

    def in_the_past(self, request: str) -> bool:
        """Whether a request in て may be a report in た, which Whisper readily writes as one."""
        if not request.endswith(("te", "de")):
            return False
        own, report = self.fits([request, request[:-1] + "a"])
        return report > own - _ABOUT_AS_WELL


def heard_phones(decoder: Decoder | None, language: str, file: Path = FILE) -> HeardPhones | None:
    """The phones of a Japanese utterance, if Whisper small recognised it."""
    if not (decoder and language == "ja"):
        return None
    blocks = [frames for block in BLOCKS if (frames := decoder.frames(block)) is not None]
    return HeardPhones(phone_probabilities(np.hstack(blocks), file)) if blocks else None
