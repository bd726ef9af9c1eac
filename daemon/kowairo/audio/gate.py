"""Telling the near talker from the talk of the room."""

import math
from collections import deque

from kowairo.audio.background import Background
from kowairo.audio.levels import level_db
from kowairo.audio.segmenter import Activity
from kowairo.config import Settings
from kowairo.interfaces import Samples

_SUSTAINED = 5  # frames: a syllable of the talker, but longer than a peak of the babble
_ENGAGED = 40  # frames after the talker was heard in which a weaker word is taken as theirs
_HOLD_DB = 2.0
_MASKED = 3  # frames for which a fading word is assumed to go on under the babble
_DOUBTED = 16  # frames after speech in which the detector's doubt is judged by that speech


class Gate:
    """Judges frames by the voice detector and, in a room full of talk, by their level too.

    In any other room the detector alone decides, so neither a quiet speaker nor one who never
    pauses is lost.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.room = Background()
        self.ignored = 0
        """Frames of speech that were too faint."""
        self._recent: deque[float] = deque(maxlen=_SUSTAINED)
        self._since_strong = self._since_held = _ENGAGED
        self._since_speech, self._surest = _DOUBTED, 0.0

    @property
    def opening_db(self) -> float:
        """The level that speech must reach."""
        talk = self.room.talk if self.settings.gate else None
        above_talk = talk.peak_db + self.settings.gate_db if talk else -math.inf
        return max(above_talk, self.settings.min_level_db)

    def judge(self, frame: Samples, probability: float) -> Activity:
        level = level_db(frame)
        self.room.hear(level)
        self._recent.append(10 ** (level / 10))
        speech = probability >= self.settings.vad_threshold
        if self.settings.gate and (talk := self.room.talk):
            sustained = 10 * math.log10(sum(self._recent) / len(self._recent))
            strong = speech and sustained >= self.opening_db
            held = speech and level >= talk.loud_db + _HOLD_DB
            self._since_strong = 0 if strong else self._since_strong + 1
            self._since_held = 0 if held else self._since_held + 1
            engaged = self._since_strong < _ENGAGED
            opens = strong or (engaged and speech and level >= talk.peak_db)
            holds = opens or self._since_held <= _MASKED
            self.ignored += speech and not engaged
        else:
            opens = speech and level >= self.opening_db
            holds = self._continues(probability) and level >= self.opening_db - 10
        return Activity(opens, holds, level)

    def _continues(self, probability: float) -> bool:
        """In noise and echo the detector is never sure, so less is asked of the last words too."""
        threshold = self.settings.vad_threshold
        self._since_speech = 0 if probability >= threshold else self._since_speech + 1
        if self._since_speech >= _DOUBTED:
            self._surest = 0.0
            return False
        self._surest = max(self._surest, probability)
        return probability >= threshold * self._surest**2
