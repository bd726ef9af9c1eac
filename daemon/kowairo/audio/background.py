"""What the room sounds like when nobody near is speaking."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from kowairo.audio.levels import SILENCE_DB

_SECOND = 31  # frames
_MEMORY_S = 30
_SETTLING_S = 12
_BACKGROUND_DB = 5.0  # seconds this close to the quietest quarter are background too
_TELEVISION_S = 20  # one voice must look like a television for this long
_HUSH_S = 3  # of quiet, after which the talk is over


@dataclass(frozen=True)
class Talk:
    """The levels of background talk."""

    soft_db: float
    """Its 25th percentile."""
    loud_db: float
    """Its 90th."""
    peak_db: float
    """Its 99th."""


class Background:
    """The background is the quietest seconds of the last half minute.

    Distant talk fills them evenly: its level wavers, but never falls away.
    """

    def __init__(self) -> None:
        self.talk: Talk | None = None
        self._second: list[float] = []
        self._seconds: deque[list[float]] = deque(maxlen=_MEMORY_S)
        self._floor_db: float | None = None
        self._doubt = self._television = 0

    @property
    def floor_db(self) -> float:
        if self._floor_db is None:
            return min(self._second, default=SILENCE_DB)
        return self._floor_db

    def hear(self, level_db: float) -> None:
        """Take the next frame's level."""
        self._second.append(level_db)
        if len(self._second) == _SECOND:
            self._seconds.append(self._second)
            self._second = []
            self._survey()

    def _survey(self) -> None:
        latest = list(self._seconds)[-_HUSH_S:]
        if self.talk and max(map(max, latest)) < self.talk.soft_db:
            self._seconds, self.talk, self._television = deque(latest, _MEMORY_S), None, 0
        levels = np.array(self._seconds)
        peaks = levels.max(axis=1)
        quietest = peaks <= np.sort(peaks)[len(peaks) // 4] + _BACKGROUND_DB
        background = np.sort(levels[quietest], None)
        lowest, low, soft, loud, peak = (
            float(background[len(background) * share // 100]) for share in (2, 10, 25, 90, 99)
        )
        # One voice over steady noise has a flat floor, so its levels lean upwards.
        even = loud - soft < 1.5 * (soft - lowest)
        # Several voices fill each other's gaps. So does an echo, so loud sound must show it more.
        # One voice is known to be far only if it is faint, and its gaps have no floor.
        babble = even and 3 < loud - low < (14 if loud < -27 else 10) and peaks.min() > low - 6
        far_voice = even and loud - low < 27 and low - lowest > 3.5 and loud < -33
        self._television = self._television + 1 if far_voice else 0
        talking = babble or (far_voice and (self.talk or self._television >= _TELEVISION_S))
        self._doubt = 0 if talking else self._doubt + 1
        if talking and len(peaks) >= _SETTLING_S:
            self.talk = Talk(soft, loud, peak)
        elif self._doubt >= _MEMORY_S or (self.talk and peak < self.talk.soft_db):
            self.talk = None  # until then, the near talker may only be hiding the background
        self._floor_db = self.talk.soft_db if self.talk else low
