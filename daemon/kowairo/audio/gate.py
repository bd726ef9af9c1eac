"""Telling the near talker from the room."""

from collections import deque

import numpy as np

from kowairo.audio.levels import SILENCE_DB, level_db
from kowairo.audio.segmenter import Activity
from kowairo.config import Settings
from kowairo.interfaces import Samples


class Gate:
    def __init__(self, settings: Settings) -> None:
        self._threshold = settings.vad_threshold
        self._levels: deque[float] = deque(maxlen=300)

    @property
    def floor_db(self) -> float:
        return float(np.percentile(self._levels, 10)) if self._levels else SILENCE_DB

    def judge(self, frame: Samples, probability: float, open_for: int) -> Activity:
        level = level_db(frame)
        self._levels.append(level)
        return Activity(probability >= self._threshold, probability >= 0.7 * self._threshold, level)
