"""Telling a television from a person who talks alone, far from the microphone."""

from collections import deque

from kowairo.audio.levels import SILENCE_DB

SECOND = 31
"""The number of frames in a second, rounded down."""

_PAUSE = 22  # frames without speech (0.7 s) that make a pause
_PAUSE_DB = 20.0  # in a pause, the level falls this far under the speech before it
_PERSON_PAUSES, _SURE_PAUSES = 5, 9  # pauses a minute that suggest, and that prove, a person
_QUIET_S = 4  # a voice after this much quiet, or after a first quiet second, was heard to begin
_QUICK_S = 20  # how long a voice must be like a television if something else supports that
_SLOW_S = 600  # how long it must be like one if nothing does
_NEARER_S = 2  # seconds of louder sound that show that somebody is nearer


class Television:
    """One far voice may be the only talker, so it is taken for a television reluctantly.

    It must go on without a person's pauses. That soon suffices if it was there before the
    listening began, or if somebody nearer is heard over it. Otherwise it takes ten minutes.
    """

    def __init__(self) -> None:
        self._position = self._silent = self._far_s = 0
        self._speech_db = SILENCE_DB
        self._pauses: deque[int] = deque()  # the positions of those in the last minute
        self._heard_to_begin = False

    @property
    def surely_a_person(self) -> bool:
        return len(self._pauses) >= _SURE_PAUSES

    def hear(self, level_db: float, speech: bool) -> None:
        """Take the next frame."""
        self._position += 1
        self._silent = 0 if speech else self._silent + 1
        if speech:
            self._speech_db = max(self._speech_db, level_db)
        elif self._silent == _PAUSE:
            if level_db < self._speech_db - _PAUSE_DB:
                self._pauses.append(self._position)
            self._speech_db = SILENCE_DB
        elif self._silent >= _QUIET_S * SECOND or self._silent == self._position == SECOND:
            self._heard_to_begin = True
        if self._pauses and self._pauses[0] < self._position - 60 * SECOND:
            self._pauses.popleft()

    def judge(self, far_voice: bool, known: bool, nearer_s: int) -> bool:
        """Once a second, say whether the background is a television.

        `far_voice` is whether its levels are those of one far voice, and `known` whether it was
        already taken for talk. `nearer_s` counts the recent seconds that were much louder.
        """
        self._far_s = self._far_s + 1 if far_voice else 0
        if not far_voice or self.surely_a_person:
            return False
        minutes = min(1, self._position / (60 * SECOND))
        pausing = len(self._pauses) >= max(2, _PERSON_PAUSES * minutes)
        supported = nearer_s >= _NEARER_S or not self._heard_to_begin
        return known or (not pausing and self._far_s >= (_QUICK_S if supported else _SLOW_S))
