"""What the room sounds like when nobody near is speaking."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from kowairo.audio.levels import SILENCE_DB
from kowairo.audio.television import SECOND, Television

_MEMORY_S = 30
_SETTLING_S = 12  # no talk is reported before the room has been heard for this long
_HUSH_S = 3  # after this much quiet, the talk is over
_BACKGROUND_DB = 5.0  # seconds this close to the quietest quarter are background too
_NEARER_DB = 8.0  # a second this far above the background's peaks holds a nearer sound


@dataclass(frozen=True)
class Levels:
    """Percentiles of the levels of the background's frames."""

    lowest_db: float
    """The 2nd percentile."""
    low_db: float
    """The 10th percentile."""
    soft_db: float
    """The 25th percentile."""
    loud_db: float
    """The 90th percentile."""
    peak_db: float
    """The 99th percentile."""

    @property
    def even(self) -> bool:
        """Whether they spread both ways. One voice over steady noise has a flat floor instead."""
        return self.loud_db - self.soft_db < 1.5 * (self.soft_db - self.lowest_db)

    @property
    def like_babble(self) -> bool:
        """Several voices fill each other's gaps, so their level wavers within a narrow range.

        A near voice in an echoing room does so too, so loud sound must have a narrower range.
        """
        return self.even and 3 < self.loud_db - self.low_db < (14 if self.loud_db < -27 else 10)

    @property
    def like_a_far_voice(self) -> bool:
        """One voice is far if it is faint, and its echo fills its gaps without reaching a floor."""
        echoing = self.loud_db - self.low_db < 27 and self.low_db - self.lowest_db > 3.5
        return self.even and echoing and self.loud_db < -33


class Background:
    """The background is the quietest seconds of the last half minute."""

    def __init__(self) -> None:
        self.talk: Levels | None = None
        """The levels of background talk, if the room is full of it."""
        self._second: list[float] = []
        self._seconds: deque[list[float]] = deque(maxlen=_MEMORY_S)
        self._floor_db: float | None = None
        self._television = Television()
        self._without_talk_s = 0

    @property
    def floor_db(self) -> float:
        if self._floor_db is None:
            return min(self._second, default=SILENCE_DB)
        return self._floor_db

    def hear(self, level_db: float, speech: bool) -> None:
        """Take the next frame's level, and whether the voice detector found speech in it."""
        self._television.hear(level_db, speech)
        self._second.append(level_db)
        if len(self._second) == SECOND:
            self._seconds.append(self._second)
            self._second = []
            self._survey()

    def _survey(self) -> None:
        latest = list(self._seconds)[-_HUSH_S:]
        if self.talk and max(map(max, latest)) < self.talk.soft_db:
            self._seconds, self.talk = deque(latest, _MEMORY_S), None
        frames = np.array(self._seconds)
        peaks = frames.max(axis=1)
        quietest = peaks <= np.sort(peaks)[len(peaks) // 4] + _BACKGROUND_DB
        ordered = np.sort(frames[quietest], None)
        levels = Levels(*(float(ordered[len(ordered) * n // 100]) for n in (2, 10, 25, 90, 99)))
        babble = levels.like_babble and peaks.min() > levels.low_db - 6  # it never falls away
        television = self._television.judge(
            levels.like_a_far_voice,
            known=self.talk is not None,
            nearer_s=int(np.count_nonzero(peaks > levels.peak_db + _NEARER_DB)),
        )
        self._without_talk_s = 0 if babble or television else self._without_talk_s + 1
        if not self._without_talk_s and len(peaks) >= _SETTLING_S:
            self.talk = levels
        elif self.talk:
            # For a while, a near talker may only be hiding the background.
            fainter = levels.peak_db < self.talk.soft_db
            if fainter or self._without_talk_s >= _MEMORY_S or self._television.surely_a_person:
                self.talk = None
        self._floor_db = self.talk.soft_db if self.talk else levels.low_db
