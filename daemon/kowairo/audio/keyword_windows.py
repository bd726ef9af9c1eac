"""When to look for keywords: a state machine over frames, with no clock or I/O."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from kowairo.audio.segmenter import LEAD
from kowairo.interfaces import FRAME, Samples

LENGTH = 64
"""The most frames in a window (2 s). A keyword must fit in it with a hop to spare."""
HOP = 6
"""Frames between looks while speech goes on (192 ms)."""

_SHORTEST_SPEECH = 2  # A single frame of speech is a click.
_PAUSE = 2  # This many frames without speech are a pause.
_SETTLED = 8
"""A lone word is heard again after this many silent frames, as the p of "help" may come late."""
_LONGEST_WORD = 28


@dataclass(frozen=True)
class KeywordWindow:
    """The latest audio, which ends with the frame that made the look due."""

    samples: Samples
    paused: bool
    """The speech has stopped, so the window's last word is whole."""

    @property
    def alone(self) -> bool:
        """Whether it holds a whole short utterance. Only one that began in silence is not full."""
        return self.paused and len(self.samples) < LENGTH * FRAME


class KeywordWindows:
    """Asks for a look at every hop during speech, and once more as soon as the speech pauses."""

    def __init__(self) -> None:
        self._frames: deque[Samples] = deque(maxlen=LENGTH)
        self.reset()

    def reset(self) -> None:
        """Forget the audio, because the stream has broken off or is muted."""
        self._frames.clear()
        self._spoken = 0  # These are the frames of speech since the last pause.
        self._silent = 0
        self._since_look = 0
        self._lone_word = False

    def step(self, frame: Samples, speech: bool) -> KeywordWindow | None:
        """Take the next frame, and return a window if a look is due."""
        self._frames.append(frame)
        self._silent = 0 if speech else self._silent + 1
        self._spoken += speech
        if not self._spoken:
            if self._lone_word and self._silent == _SETTLED:
                return KeywordWindow(np.concatenate(self._frames), paused=True)
            # After a long silence, only the lead of the next word is worth encoding.
            while self._silent > LEAD and len(self._frames) > LEAD:
                self._frames.popleft()
            return None
        self._since_look += 1
        paused = self._silent >= _PAUSE
        due = self._spoken >= _SHORTEST_SPEECH if paused else speech and self._since_look >= HOP
        if paused:
            self._lone_word, self._spoken = due and self._spoken <= _LONGEST_WORD, 0
        if paused or due:
            self._since_look = 0
        return KeywordWindow(np.concatenate(self._frames), paused) if due else None
