"""Measuring the voice in an utterance, and finding where its speaker changes."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from kowairo.audio.segmenter import LEAD, TAIL
from kowairo.config import Settings
from kowairo.interfaces import FRAME, RATE, Samples, VoicePrinter, load_plugin
from kowairo.speakers.prints import Calibration, VoicePrint, log_odds
from kowairo.speakers.results import VoiceSample

Range = tuple[int, int]

_SHORTEST_S = 0.2  # Less speech than this is counted as this much.
_SHORTEST_TURN_S = 0.6  # An utterance is not split if either piece would have less speech.
_CHANGE = -1.0  # At these log odds of one speaker, or lower, an utterance is split.
_SURE_CHANGE = -4.0  # Above these log odds the split is doubtful.


def printer_name(settings: Settings) -> str:
    """The voice printer and its version. Only prints that share this name can be compared."""
    return f"{settings.voiceprinter}:{load_plugin('voiceprinters', settings.voiceprinter).version}"


class VoiceAnalyzer:
    """Holds the voice printer. Several threads may use it at the same time."""

    def __init__(self, settings: Settings) -> None:
        self._printer: VoicePrinter | None = None
        if settings.tracking or settings.speakers:
            self._printer = load_plugin("voiceprinters", settings.voiceprinter)(settings)
        self._splits = settings.tracking and not settings.each_channel

    def measure(self, samples: Samples, pauses: Sequence[Range] = ()) -> VoiceSample:
        """The voice in an utterance. `pauses` are the ranges of the silences inside it."""
        if self._printer is None or not samples.any():
            return VoiceSample()
        calibration = Calibration(*self._printer.calibration)
        edges = [LEAD * FRAME, *np.ravel(pauses).tolist(), len(samples) - TAIL * FRAME]
        speech = [max(end - start, 0) / RATE for start, end in list(pairwise(edges))[::2]]
        seconds = max(sum(speech), _SHORTEST_S)
        [whole] = self._printer.voice_prints(samples, [(0, len(samples))])
        change, odds = None, 0.0
        # The clearest change may not be the first, so the search goes on in what precedes it.
        while self._splits and (
            found := self._clearest(samples, pauses, speech, change, calibration)
        ):
            change, odds = found
        doubtful = change is not None and odds > _SURE_CHANGE
        return VoiceSample(VoicePrint.of(whole, seconds), seconds, change, doubtful, calibration)

    def _clearest(
        self,
        samples: Samples,
        pauses: Sequence[Range],
        speech: list[float],
        before: int | None,
        calibration: Calibration,
    ) -> tuple[int, float] | None:
        """The pause, earlier than the one at index `before`, that best divides two speakers.

        It comes with the log odds that they are one. `speech` has the seconds between pauses.
        """
        assert self._printer
        count, end = (len(pauses), len(samples)) if before is None else (before, pauses[before][0])
        sides = {n: (sum(speech[: n + 1]), sum(speech[n + 1 : count + 1])) for n in range(count)}
        sides = {n: pair for n, pair in sides.items() if min(pair) >= _SHORTEST_TURN_S}
        if not sides:
            return None
        spans = [span for n in sides for span in ((0, pauses[n][0]), (pauses[n][1], end))]
        rows = self._printer.voice_prints(samples, spans).reshape(len(sides), 2, -1)
        odds, index = min(
            (log_odds(VoicePrint.of(left, first), VoicePrint.of(right, second), calibration), n)
            for (n, (first, second)), (left, right) in zip(sides.items(), rows, strict=True)
        )
        return (index, odds) if odds <= _CHANGE else None
