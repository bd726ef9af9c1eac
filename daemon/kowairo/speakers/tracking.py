"""Who is in the conversation: a state machine with no clock and no I/O.

Times are seconds of the stream. Visitors' voice prints exist only here, and only in memory.
"""

from collections.abc import Sequence

from kowairo.config import Settings
from kowairo.emotion.results import Baseline, Embedding, Emotion
from kowairo.speakers.mood import with_calm
from kowairo.speakers.naming import Roster
from kowairo.speakers.results import Identity, KnownSpeaker, Mood, VoiceSample
from kowairo.speakers.voices import WORD_S, TrackedVoice

MOST_VOICES = 32
"""When one more is heard, the voice that has been silent longest is forgotten."""
EXPIRY_S = 600.0
"""A voice is forgotten after this much silence."""


class Tracker:
    """Gives each utterance a voice and a name, and follows each voice's mood."""

    def __init__(self, settings: Settings) -> None:
        self._tracking = settings.tracking
        self._voices: dict[str, TrackedVoice] = {}  # The one that spoke last comes last.
        self._issued = 0
        self.enrol([])

    def __len__(self) -> int:
        """How many voices are remembered."""
        return len(self._voices)

    def enrol(self, known: Sequence[KnownSpeaker]) -> None:
        """Name these people from now on, and nobody else."""
        self._roster = Roster(known)
        self._baselines = {one.name: one.baseline for one in known}
        for voice in self._voices.values():
            if voice.speaker not in self._baselines:
                voice.speaker = None

    def identify(
        self, sample: VoiceSample, start: float, end: float, channel: int | None = None
    ) -> Identity:
        """Who said this utterance. It changes nothing, so it may be asked again and again."""
        heard, calibration = sample.print, sample.calibration
        name = self._roster.name(heard, calibration) if heard and calibration else None
        if channel is None and not (name or (self._tracking and heard)):
            return Identity()
        key = self._voice_of(sample, name, start, channel)
        voice = self._voices.get(key)
        if voice and not name and heard and calibration and sample.seconds < WORD_S:
            name = self._roster.name(heard, calibration, expected=voice.speaker)
        return Identity(key, name, channel)

    def confirm(self, identity: Identity, sample: VoiceSample, start: float, end: float) -> None:
        """Remember an utterance as said by `identity`. Call it once for each, in order."""
        if identity.voice:
            self._issued = max(self._issued, int(identity.voice[1:]))
            spoke_last = identity.voice == next(reversed(self._voices), None)
            voice = self._voices.pop(identity.voice, None) or TrackedVoice(end, identity.channel)
            voice.heard, voice.speaker = end, identity.speaker or voice.speaker
            if sample.print and self._tracking:
                certain = bool(identity.speaker) or identity.channel is not None
                voice.add(sample, spoke_last, certain)
            self._voices[identity.voice] = voice
        self.expire(end)

    def expire(self, now: float) -> None:
        """Erase the voices that have been silent too long. Call it during silence too."""
        self._voices = dict(list(self._present(now).items())[-MOST_VOICES:])
        for voice in self._voices.values():
            if now - voice.heard > EXPIRY_S:  # Only a channel's id outlives that.
                voice.prints, voice.baseline, voice.speaker = (), None, None

    def baseline(self, identity: Identity) -> Baseline | None:
        """The calm voice to measure against: the enrolled one, or else what has been learned."""
        voice = self._voices.get(identity.voice or "")
        enrolled = self._baselines.get(identity.speaker or "")
        return enrolled or (voice.baseline if voice else None)

    def learn(
        self, identity: Identity, embedding: Embedding, emotion: Emotion, end: float
    ) -> Mood | None:
        """Add a confirmed utterance's emotion to its voice, and give that voice's mood."""
        voice = self._voices.get(identity.voice or "")
        if voice is None:
            return None
        voice.baseline = with_calm(voice.baseline, embedding, emotion)
        return voice.mood.add(emotion, end)

    def forget(self) -> None:
        """Begin another stream. No id is given out again."""
        self._voices = {}

    def _present(self, now: float) -> dict[str, TrackedVoice]:
        return {
            key: voice
            for key, voice in self._voices.items()
            if now - voice.heard <= EXPIRY_S or voice.channel is not None
        }

    def _voice_of(
        self, sample: VoiceSample, name: str | None, start: float, channel: int | None
    ) -> str:
        """The id of the voice that the utterance belongs to, or the next free id."""
        newcomer = f"v{self._issued + 1}"
        present = {key: one for key, one in self._present(start).items() if one.channel == channel}
        if channel is not None:
            return next(iter(present), newcomer)
        if name:
            if own := [key for key, voice in present.items() if voice.speaker == name]:
                return own[0]
            present = {key: voice for key, voice in present.items() if not voice.speaker}
        last = next(reversed(self._voices), None)
        odds = {key: voice.odds(sample, start, key == last) for key, voice in present.items()}
        odds[newcomer] = 0.0
        return max(odds, key=odds.__getitem__)
