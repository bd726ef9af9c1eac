"""Measuring the voice in an utterance, and finding where its speaker changes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol, runtime_checkable

import numpy as np

from kowairo.audio.segmenter import LEAD, TAIL
from kowairo.config import Settings
from kowairo.interfaces import FRAME, RATE, Samples, VoicePrinter, load_plugin
from kowairo.speakers.changes import Range, first_change
from kowairo.speakers.noise import noise_share
from kowairo.speakers.prints import Calibration, VoicePrint
from kowairo.speakers.results import VoiceSample

_SHORTEST_S = 0.2  # Less speech than this is counted as this much.


@runtime_checkable
class HearsAgitation(Protocol):
    """Optional for a voice printer. It lets a voice keep its id when its owner starts to shout."""

    def agitation(self, samples: Samples) -> float:
        """A number that is a little below 0 for calm speech, and up to 1 higher for a shout."""


def printer_name(settings: Settings) -> str:
    """The voice printer and its version. Only prints that share this name can be compared."""
    return f"{settings.voiceprinter}:{load_plugin('voiceprinters', settings.voiceprinter).version}"


def printer_calibration(settings: Settings) -> Calibration:
    """How to read the cosines of that printer's prints."""
    return Calibration(*load_plugin("voiceprinters", settings.voiceprinter).calibration)


class VoiceAnalyzer:
    """Holds the voice printer. Several threads may use it at the same time."""

    def __init__(self, settings: Settings, printer: VoicePrinter | None = None) -> None:
        if printer is None and (settings.tracking or settings.speakers):
            printer = load_plugin("voiceprinters", settings.voiceprinter)(settings)
        self._printer = printer
        self._splits = settings.tracking and not settings.each_channel

    def measure(self, samples: Samples, pauses: Sequence[Range] = ()) -> VoiceSample:
        """The voice in an utterance. `pauses` are the ranges of the silences inside it."""
        if (printer := self._printer) is None or not samples.any():
            return VoiceSample()
        # The segmenter leaves a lead and a tail around the speech, unless another one is there.
        edges = [LEAD * FRAME, *np.ravel(pauses).tolist(), len(samples) - TAIL * FRAME]
        stretches = [(min(start, end), end) for start, end in list(pairwise(edges))[::2]]
        seconds = max(sum(end - start for start, end in stretches) / RATE, _SHORTEST_S)
        [whole] = printer.voice_prints(samples, [(0, len(samples))])
        noise = noise_share(samples)
        change = first_change(printer, samples, stretches, noise) if self._splits else None
        return VoiceSample(
            VoicePrint.of(whole, seconds, noise),
            seconds,
            change.pause if change else None,
            bool(change and change.doubtful),
            Calibration(*printer.calibration),
            printer.agitation(samples) if isinstance(printer, HearsAgitation) else 0.0,
        )
