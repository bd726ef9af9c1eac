"""Telling the near talker from the talk of the room."""

from collections import deque

import numpy as np

from kowairo.audio.levels import SILENCE_DB, level_db
from kowairo.audio.segmenter import Activity
from kowairo.config import Settings
from kowairo.interfaces import Samples

_SECOND = 31  # frames
_MEMORY_S = 30
_SETTLING_S = 12
_BACKGROUND_DB = 5.0  # seconds this close to the quietest quarter are background too
_DOUBT_S = 10  # the gate stays shut this long after the background last looked like talk
_TELEVISION_S = 20  # one voice must look like a television for this long
_HOLD_DB = -3.0


class Gate:
    """Judges frames by the voice detector and, in a room full of talk, by their level too.

    The background is the quietest seconds of the last half minute. Distant talk fills them
    evenly: its level wavers, but never falls away. Only then must speech stand `gate_db` above
    the background's peaks. In any other room the detector alone decides, so neither a quiet
    speaker nor one who never pauses is lost.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._second: list[float] = []
        self._seconds: deque[list[float]] = deque(maxlen=_MEMORY_S)
        self._floor_db: float | None = None
        self._talk: tuple[float, float] | None = None  # its 90th and 99th percentiles
        self._doubt = self._television = 0
        self.ignored = 0
        """Frames of speech that were too faint."""

    @property
    def floor_db(self) -> float:
        """The background's level."""
        if self._floor_db is None:
            return min(self._second, default=SILENCE_DB)
        return self._floor_db

    @property
    def opening_db(self) -> float:
        """The level that speech must reach."""
        above_talk = self._talk[1] + self.settings.gate_db if self._talk else SILENCE_DB
        return max(above_talk, self.settings.min_level_db)

    def judge(self, frame: Samples, probability: float) -> Activity:
        level = level_db(frame)
        self._second.append(level)
        if len(self._second) == _SECOND:
            self._seconds.append(self._second)
            self._second = []
            self._survey()
        speech = probability >= self.settings.vad_threshold
        holding = self._talk[0] + _HOLD_DB if self._talk else self.opening_db - 10
        opens = speech and level >= self.opening_db
        self.ignored += speech and level < holding
        return Activity(opens, opens or (speech and level >= holding), level)

    def _survey(self) -> None:
        levels = np.array(self._seconds)
        peaks = levels.max(axis=1)
        background = np.sort(
            levels[peaks <= np.sort(peaks)[len(peaks) // 4] + _BACKGROUND_DB], None
        )
        lowest, low, quarter, high, top = (
            float(background[len(background) * share // 100]) for share in (2, 10, 25, 90, 99)
        )
        # One voice over steady noise has a flat floor, so its levels lean upwards.
        even = high - quarter < 1.5 * (quarter - lowest)
        # Several voices fill each other's gaps. One voice is known to be far only if it is
        # faint, and the room's echo leaves its gaps no floor.
        babble = even and 3 < high - low < 14 and peaks.min() > low - 6
        far_voice = even and high - low < 27 and low - lowest > 3.5 and high < -33
        self._television = self._television + 1 if far_voice else 0
        talk = babble or (far_voice and (self._talk or self._television >= _TELEVISION_S))
        if talk and self.settings.gate and len(peaks) >= _SETTLING_S:
            self._talk, self._doubt = (high, top), 0
        elif (doubt := self._doubt + 1) < _DOUBT_S:
            self._doubt = doubt
        else:
            self._talk = None
        self._floor_db = quarter if self._talk else low
