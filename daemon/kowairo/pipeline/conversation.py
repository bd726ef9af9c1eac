"""What is remembered from one utterance to the next. It lives in the daemon, not in a worker."""

import math
from collections.abc import Sequence

from kowairo.audio.utterances import Utterance
from kowairo.config import Settings
from kowairo.pipeline.stage import Setup
from kowairo.speakers.results import Identity, KnownSpeaker, VoiceSample
from kowairo.speakers.tracking import Tracker

ATTENTION_S = 6.0
"""For how long after its name was said the robot is still being addressed."""


class Conversation:
    """Who has been speaking, and when the robot was last called by its name."""

    def __init__(self, setup: Setup, lanes: int = 1) -> None:
        self.tracker = Tracker(setup.settings)
        self.has_wake_name = bool(setup.settings.wake)
        self._known: Sequence[KnownSpeaker] = ()
        self.channel: int | None = None
        self._named_at = -math.inf

    def configure(self, settings: Settings, known: Sequence[KnownSpeaker]) -> None:
        """Take the robot's name and the enrolled people that are now in force."""
        self.has_wake_name = bool(settings.wake)
        self._known = known
        self.tracker.enrol(known)

    def begin(self, channel: int | None = None) -> None:
        """Another recording begins, or another channel of one. Nobody in it has been heard."""
        self.tracker.forget()
        self.channel, self._named_at = channel, -math.inf

    def identify(self, utterance: Utterance, voice: VoiceSample | None) -> Identity:
        """Whose voice this is. Nothing is remembered, since the utterance may yet go on."""
        if voice is None:
            return Identity()
        return self.tracker.identify(voice, utterance.start, utterance.end, channel=self.channel)

    def has_categories(self, speaker: str | None) -> bool:
        """Whether a category is of this speaker's own HMMs, and not of the nearest other's.

        If no profile has a voice print, nobody is named, and the HMMs count as everyone's.
        """
        if not any(one.prints for one in self._known):
            return True
        return any(one.adapted and one.name == speaker for one in self._known)

    def addressed(self, utterance: Utterance, named: bool) -> bool | None:
        """Take the next utterance, and say whether it is for the robot. None if it has no name."""
        if named:
            self._named_at = utterance.end
        return utterance.start - self._named_at <= ATTENTION_S if self.has_wake_name else None
