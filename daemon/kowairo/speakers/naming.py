"""Deciding whether a voice is that of an enrolled person."""

from collections.abc import Sequence

import numpy as np

from kowairo.speakers.prints import Calibration, VoicePrint, log_odds, merged
from kowairo.speakers.results import KnownSpeaker

NAMING_ODDS = 4.0
"""A name needs these log odds against a visitor and the other names together."""
_EXPECTED_BONUS = 1.5  # The person who is expected to be speaking needs this much less.


class Roster:
    """The enrolled people who have a voice print."""

    def __init__(self, known: Sequence[KnownSpeaker]) -> None:
        self._prints = {one.name: (*one.prints, merged(one.prints)) for one in known if one.prints}

    def odds(self, heard: VoicePrint, calibration: Calibration) -> dict[str, float]:
        """For each person, the log odds that `heard` is their voice in any of their styles."""
        return {
            name: max(log_odds(heard, style, calibration) for style in styles)
            for name, styles in self._prints.items()
        }

    def name(
        self, heard: VoicePrint, calibration: Calibration, expected: str | None = None
    ) -> str | None:
        """Whose voice it is, or None if it may be a visitor's or either of two people's."""
        odds = self.odds(heard, calibration)
        if not odds:
            return None
        best = max(odds, key=odds.__getitem__)
        others = [value for name, value in odds.items() if name != best]
        needed = NAMING_ODDS - _EXPECTED_BONUS * (best == expected)
        return best if odds[best] - np.logaddexp.reduce([0, *others]) >= needed else None
