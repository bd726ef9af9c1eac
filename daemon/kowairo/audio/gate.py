"""Telling the near talker from the talk of the room."""

import math
from collections import deque

from kowairo.audio.background import Background, Levels
from kowairo.audio.levels import level_db
from kowairo.audio.segmenter import Activity
from kowairo.audio.television import SECOND
from kowairo.config import Settings
from kowairo.interfaces import Samples

_SUSTAINED = 5  # frames: a syllable of the talker, but longer than a peak of the babble
_ENGAGED = 40  # frames after the talker was heard in which a weaker word is taken as theirs
_HOLD_DB = 2.0  # speech this far above the loud frames of the babble continues an utterance
_MASKED = 3  # frames for which a fading word is assumed to go on under the babble
_FADING_DB = 10.0  # in a room without talk, an utterance goes on this far under `opening_db`
_DOUBTED = 16  # frames after speech in which the threshold for its last words is lowered

_ANSWERED_S = 10  # if the robot speaks this soon after somebody, it is talking with them
_PARTNER_S = 60  # how long after the robot spoke that person is sure to be heard
_PARTNER_DB = 6.0  # how much softer than before they may speak


class Gate:
    """Judges frames by the voice detector and, in a room full of talk, by their level too.

    In any other room the detector alone decides. A voice that the robot has just answered is
    heard in every room.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.room = Background()
        self.ignored = 0
        """The number of frames of speech that were too faint."""
        self._recent: deque[float] = deque(maxlen=_SUSTAINED)
        self._since_strong = self._since_held = _ENGAGED
        self._since_speech, self._surest = _DOUBTED, 0.0
        self._heard_db: deque[float] = deque(maxlen=_ANSWERED_S * SECOND)
        self._partner_db = self._since_robot = math.inf

    @property
    def opening_db(self) -> float:
        """The level that speech must reach."""
        talk = self.room.talk if self.settings.gate else None
        above_talk = talk.peak_db + self.settings.gate_db if talk else -math.inf
        return max(min(above_talk, self._partner_opening_db), self.settings.min_level_db)

    @property
    def _partner_opening_db(self) -> float:
        recent = self._since_robot < _PARTNER_S * SECOND
        return self._partner_db - _PARTNER_DB if recent else math.inf

    def robot_speaks(self) -> None:
        """Say that the robot is talking. Call it for each frame or block while that lasts."""
        heard = sorted(level for level in self._heard_db if level > -math.inf)
        if heard and self._since_robot > SECOND:
            self._partner_db = heard[len(heard) * 9 // 10]
        elif self._since_robot >= _PARTNER_S * SECOND:
            self._partner_db = math.inf
        self._heard_db.clear()  # what is heard from now on may be the robot's own voice
        self._since_robot = 0

    def judge(self, frame: Samples, probability: float) -> Activity:
        level, speech = level_db(frame), probability >= self.settings.vad_threshold
        self.room.hear(level, speech)
        self._recent.append(10 ** (level / 10))
        sustained = 10 * math.log10(sum(self._recent) / len(self._recent))
        talk = self.room.talk if self.settings.gate else None
        # If the robot's partner is no louder than the talk, then the talk may be the partner.
        if talk and self._partner_opening_db > talk.loud_db:
            opens, holds = self._judge_in_talk(talk, speech, level, sustained)
        else:
            least = self.settings.min_level_db
            opens = speech and level >= least
            holds = self._continues(probability) and level >= least - _FADING_DB
        self._heard_db.append(sustained if opens else -math.inf)
        self._since_robot += 1
        return Activity(opens, holds, level)

    def _judge_in_talk(
        self, talk: Levels, speech: bool, level: float, sustained: float
    ) -> tuple[bool, bool]:
        """Whether a frame opens an utterance, and whether it continues one."""
        strong = speech and sustained >= self.opening_db
        held = speech and level >= talk.loud_db + _HOLD_DB
        self._since_strong = 0 if strong else self._since_strong + 1
        self._since_held = 0 if held else self._since_held + 1
        engaged = self._since_strong < _ENGAGED
        self.ignored += speech and not engaged
        opens = strong or (engaged and speech and level >= talk.peak_db)
        return opens, opens or self._since_held <= _MASKED

    def _continues(self, probability: float) -> bool:
        """Whether a frame continues an utterance in a room without talk.

        In noise and echo the detector is never sure. The less sure it was of an utterance, the
        lower the threshold for that utterance's last words.
        """
        threshold = self.settings.vad_threshold
        self._since_speech = 0 if probability >= threshold else self._since_speech + 1
        if self._since_speech >= _DOUBTED:
            self._surest = 0.0
            return False
        self._surest = max(self._surest, probability)
        return probability >= threshold * self._surest**2
