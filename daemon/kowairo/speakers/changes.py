"""Finding the pause at which another speaker takes over inside one utterance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kowairo.audio.segmenter import USUAL_WAIT
from kowairo.interfaces import FRAME, RATE, Samples, VoicePrinter
from kowairo.speakers.prints import Calibration, VoicePrint, log_odds

Range = tuple[int, int]

_SHORTEST_TURN_S = 0.6  # An utterance is not split if either side would have less speech.
_REPLY_S = 1.5  # This much speech after a pause is also tried alone, as the first may return.
# The encoder hears both sides of a pause together, which sets even one person's two sentences
# apart. An utterance is therefore split only at log odds of one speaker that are well below zero.
_CHANGE_ODDS = -4.5
_SURE_CHANGE = -9.0  # Above these log odds a change is doubtful.
# A pause that outlasts the usual wait is likelier to be a change, and an unfinished sentence must
# not cost the next person their command. No halves of 240 development sentences were so far apart.
_SURE_AFTER_WAITING = -6.5


@dataclass(frozen=True)
class SpeakerChange:
    pause: int
    """The index of the pause."""
    doubtful: bool
    """Whether one person may yet be speaking on both sides of it."""


def first_change(
    printer: VoicePrinter, samples: Samples, stretches: Sequence[Range], noise: float
) -> SpeakerChange | None:
    """The first clear change. `stretches` are the ranges of speech, with a pause after each."""
    change = None
    # The clearest change may not be the first, so the search goes on in what precedes it.
    while found := _clearest(printer, samples, stretches, noise):
        change, stretches = found, stretches[: found.pause + 1]
    return change


def _clearest(
    printer: VoicePrinter, samples: Samples, stretches: Sequence[Range], noise: float
) -> SpeakerChange | None:
    count = len(stretches)
    seconds = np.cumsum([0, *(end - start for start, end in stretches)]) / RATE
    # Each trial sets the stretches before `middle` against those from there up to `end`.
    trials = [
        (middle, end)
        for middle in range(1, count)
        for end in {min(int(seconds.searchsorted(seconds[middle] + _REPLY_S)), count), count}
        if min(seconds[middle], seconds[end] - seconds[middle]) >= _SHORTEST_TURN_S
    ]
    if not trials:
        return None
    sides = list({side for middle, end in trials for side in ((0, middle), (middle, end))})
    rows = printer.voice_prints(samples, [(stretches[a][0], stretches[b - 1][1]) for a, b in sides])
    prints = {
        (first, end): VoicePrint.of(row, seconds[end] - seconds[first], noise)
        for (first, end), row in zip(sides, rows, strict=True)
    }
    calibration = Calibration(*printer.calibration)
    odds, middle = min(
        (log_odds(prints[0, middle], prints[middle, end], calibration), middle)
        for middle, end in trials
    )
    waited = stretches[middle][0] - stretches[middle - 1][1] >= USUAL_WAIT * FRAME
    doubtful = odds > (_SURE_AFTER_WAITING if waited else _SURE_CHANGE)
    return SpeakerChange(middle - 1, doubtful) if odds <= _CHANGE_ODDS else None
