"""Partial results for the open utterance: when they are due, and which may be told."""

from kowairo import events
from kowairo.emotion.results import Emotion
from kowairo.interfaces import RATE, Samples
from kowairo.service.scheduling.jobs import Job, Role
from kowairo.service.scheduling.utterance_queue import PendingUtterance

_EMOTION_WINDOW = 3 * RATE
_EMOTION_EVERY = RATE * 15 // 32
_FEED_EVERY = RATE // 8
_FIRST = RATE * 3 // 4  # the lead, and enough speech to judge
# A recogniser that starts over each time would still be busy with a longer partial when the final
# is due. Past this, partials come from the analyses that pauses start anyway.
_LONGEST = 7 * RATE


class Partials:
    """All intervals are in samples of the utterance, so no clock is involved."""

    def __init__(self, entry: PendingUtterance, neutral: tuple[float, float] | None) -> None:
        self.entry, self._neutral = entry, neutral
        self.samples: Samples | None = None
        self._due = {"recognizer": 0, "prosody": _FIRST}
        self._speech = False
        self._text = self._told = ""

    def take(self, role: Role, incremental: bool) -> Job | None:
        """The job that is due, if one is. Whether or not it is run, the next comes later."""
        samples = self.samples
        if samples is None or len(samples) < self._due[role]:
            return None
        length = len(samples)
        if role == "prosody":
            self._due[role] = length + _EMOTION_EVERY
            recent = samples[-_EMOTION_WINDOW:]
            return Job("glance", (recent, self._neutral), len(recent) / RATE, self.entry)
        if not incremental and not (self._speech and 2 * _FIRST <= length <= _LONGEST):
            return None
        self._due[role] = length + (_FEED_EVERY if incremental else max(RATE, length // 4))
        return Job("partial", (samples, self.entry.common["utterance"]), length / RATE, self.entry)

    def emotion(self, emotion: Emotion | None) -> None:
        """Take an estimate, or None for what is not speech."""
        self._speech = emotion is not None
        if emotion:
            self.entry.tell(events.EmotionPartial, valence=emotion.valence, arousal=emotion.arousal)
        self.text(self._text)

    def text(self, text: str) -> None:
        """Take the words so far. They are told once the sound is known to be speech."""
        self._text = text
        if self._speech and text and text != self._told:
            self._told = text
            self.entry.tell(events.RecognitionPartial, text=text)
