"""A stretch of speech with its transcript, and the evidence for believing it."""

import math
from dataclasses import dataclass

from kowairo.interfaces import RATE, Samples
from kowairo_plugins.whisper.beam import Attempt
from kowairo_plugins.whisper.coverage import Coverage
from kowairo_plugins.whisper.loudness import Loudness

# Attempts are compared by their log probability, less these penalties.
_PENALTY_A_MISSED_SECOND, _PENALTY_AN_ECHO, _PENALTY_FOR_NO_END = 15.0, 2.0, 20.0
# Whisper writes text for any noise, and no one sign tells that from a grunt such as うん.
_SOME_DOUBT, _DOUBT, _DOUBT_IF_SHORT = 0.6, 0.75, 0.9  # These are probabilities of no speech.
_SHORT_S = 1.5
_NO_CHANCE = math.log(0.15)  # Below this mean log probability of a token, the text is a guess.
_NO_FOCUS = 0.2  # Real words put 0.3 or more of their attention on the sound.


@dataclass(frozen=True)
class Passage:
    """A stretch of speech in one language, and what was written for it."""

    samples: Samples
    language: str
    no_speech: float
    """Whisper's probability that this is no speech at all."""
    loudness: Loudness
    attempt: Attempt
    coverage: Coverage
    listed: bool = True
    """False for speech in an unlisted language, which is not transcribed."""

    @property
    def text(self) -> str:
        """What was written, up to the first echo if the decoder never stopped."""
        stop = None if self.attempt.ended else min(self.coverage.echoes, default=None)
        return self.coverage.vocabulary.decode(self.attempt.tokens[:stop]).strip()

    @property
    def doubted(self) -> bool:
        """Whether Whisper leans to taking it for no speech."""
        return self.no_speech > _SOME_DOUBT

    @property
    def invented(self) -> bool:
        """Whether the text was written without listening, as Whisper's stock phrases are."""
        return self.listed and self.coverage.focus < _NO_FOCUS

    @property
    def evidence(self) -> float:
        """The higher, the better the text accounts for the speech."""
        unheard = self.invented or not self.listed
        missed_s = self.loudness.seconds if unheard else self.coverage.missed_s
        faults = _PENALTY_A_MISSED_SECOND * missed_s + _PENALTY_AN_ECHO * len(self.coverage.echoes)
        faults += _PENALTY_FOR_NO_END * (self.listed and not self.attempt.ended)
        return float(self.attempt.scores.sum()) - faults

    @property
    def evidence_as_part(self) -> float:
        """Like `evidence`, except that the speech counts as missed if the text will be dropped."""
        dropped = -_PENALTY_A_MISSED_SECOND * self.loudness.seconds
        return self.evidence if self.is_speech(alone=False) else min(self.evidence, dropped)

    def is_speech(self, alone: bool) -> bool:
        """Whether to believe the text, as a whole utterance or as a part beside others."""
        if not self.listed:
            return True
        guessed = self.attempt.scores.mean() < _NO_CHANCE or not self.attempt.ended
        if not alone:
            return not (self.invented or guessed or self.no_speech > _DOUBT)
        doubt = _DOUBT_IF_SHORT if len(self.samples) <= _SHORT_S * RATE else _DOUBT
        return not ((self.invented and self.doubted) or (guessed and self.no_speech > doubt))
