"""How well Japanese sounds fit the phone network's probabilities for one utterance."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from rapidfuzz.distance import Levenshtein

from kowairo.commands.phone_network import BLOCK, PHONES, phone_probabilities
from kowairo.interfaces import Decoder, Samples

_FLOOR = 1e-6
"""The least probability of a phone in a frame."""
_CLEARLY, _ABOUT_AS_WELL = 4.0, 2.0
"""Differences in log probability."""


class HeardPhones:
    """`probabilities` are logarithms, with a row for each frame and a column for each of PHONES."""

    def __init__(self, probabilities: Samples) -> None:
        self._frames = np.pad(np.exp(probabilities.astype(np.float64)) + _FLOOR, ((0, 0), (0, 1)))
        self.likeliest = "".join(PHONES[n] for n, _ in groupby(probabilities.argmax(1)) if n)
        """The sound that is heard if each frame is taken at its word."""

    def fits(self, sounds: Sequence[str]) -> list[float]:
        """The log probability of each sound over all of its alignments (Graves and others, 2006).

        A sound is a chain with a blank, which may be passed over, between any two phones. The
        chains are laid end to end with impossible states between them, so that one pass of the
        forward algorithm sums them all.
        """
        gap, links = len(PHONES), []
        for sound in sounds:
            links += [gap, gap, 0, *(n for phone in sound for n in (max(PHONES.find(phone), 0), 0))]
        lengths = np.array([2 * len(sound) + 3 for sound in sounds])
        columns, ends = np.array(links), np.cumsum(lengths)
        starts, skip = ends - lengths, columns[2:] != columns[:-2]
        sums, totals = np.zeros(len(columns)), np.zeros(len(sounds))
        sums[starts + 2] = 1
        for number, frame in enumerate(self._frames, 1):
            sums[2:] += sums[1:-1] + sums[:-2] * skip
            sums *= frame[columns]
            if number % 16 == 0:  # The sums are scaled up before they underflow.
                scales = np.maximum.reduceat(sums, starts)
                sums /= np.repeat(scales, lengths)
                totals += np.log(scales)
        return (totals + np.log(sums[ends - 1] + sums[ends - 2] + 1e-300)).tolist()

    def confirm(self, heard: str, other: str) -> bool:
        """Whether the phones are the sound `heard`, as the recogniser says, and not `other`."""
        free, own, competitor = self.fits([self.likeliest, heard, other])
        return own > free - _ABOUT_AS_WELL and own > competitor + _CLEARLY

    def in_the_past(self, request: str) -> bool:
        """Whether a request in て was a report in た, which Whisper readily writes as a request."""
        if not request.endswith(("te", "de")):
            return False
        own, report = self.fits([request, request[:-1] + "a"])
        return report > own + _ABOUT_AS_WELL


def heard_phones(decoder: Decoder | None, language: str) -> HeardPhones | None:
    """The phones of a Japanese utterance, if Whisper small recognised it."""
    frames = decoder.frames(BLOCK) if decoder and language == "ja" else None
    return None if frames is None else HeardPhones(phone_probabilities(frames))


def one_change(sound: str, other: str) -> list[str]:
    """`sound` with one of the stretches in which it differs from `other` taken from there."""
    return [
        sound[: edit.src_start] + other[edit.dest_start : edit.dest_end] + sound[edit.src_end :]
        for edit in Levenshtein.opcodes(sound, other)
        if edit.tag != "equal"
    ]


def other_endings(sound: str) -> list[str]:
    """What turns a Japanese request into a remark: 止まって into 止まった or 止まってる."""
    changed = [sound[:-1] + vowel for vowel in "aiueo" if vowel != sound[-1:]]
    return [*changed, *(sound + more for more in ("ru", "ta", "na", "N")), sound[:-2]]
