"""One voice in a conversation, and how likely it is to have said the next utterance.

Newcomers are rare, so an utterance that resembles nobody much still joins the nearest voice.
Its print is kept apart as that voice's doubt. Later utterances like it add to the doubt, until
together they clearly belong to the voice, or clearly to someone else, who then takes them along.
"""

import math
from dataclasses import dataclass, field

from kowairo.emotion.results import Baseline
from kowairo.speakers.mood import MoodAverage
from kowairo.speakers.prints import VoicePrint, log_odds, merged
from kowairo.speakers.results import VoiceSample

WORD_S = 1.3
"""Less speech than this says so little that the conversation must help to place it."""

# The bonuses and the penalty are a voice's prior log odds against a newcomer.
_PRESENCE_S = 60.0  # The bonuses fade, and the penalty grows, over about this much silence.
_ABSENCE_PENALTY = 2.0
_PRESENT_BONUS = 1.0
_WORD_BONUS = 3.0  # A short word seldom comes from a newcomer.
_SURE_ODDS = 0.0  # An utterance with lower odds than these, before those bonuses, is a doubt.
# Shouting moves a print, so whoever spoke last gets a bonus if the agitation is not their usual.
_CALM_AGITATION = -0.15  # Values below this differ between calm people, and so count as equal.
_USUAL_AGITATION = 0.2  # One person's calm sentences stay within this much of their mean.
_AGITATION_BONUS = 20.0  # This is for each unit of change beyond that.
_MOST_AGITATION_BONUS = 8.0


@dataclass
class TrackedVoice:
    heard: float
    """When its last utterance ended, in seconds of the stream."""
    channel: int | None = None
    speaker: str | None = None
    prints: tuple[VoicePrint, ...] = ()
    """The print of all the speech that is surely its own, and that of the latest such speech."""
    doubt: VoicePrint | None = None
    """The print of the latest speech that joined it only for want of a better voice."""
    agitation: float = 0.0
    """The mean over the speech that is surely its own."""
    baseline: Baseline | None = None
    mood: MoodAverage = field(default_factory=MoodAverage)

    def add(self, sample: VoiceSample, spoke_last: bool, certain: bool) -> None:
        """Remember one more utterance. It is `certain` if a name or a channel vouches for it."""
        heard = self.with_doubt(sample)
        if self.prints and not certain and self._likeness(sample, spoke_last) < _SURE_ODDS:
            self.doubt = heard
            return
        if heard is not sample.print:
            self.doubt = None
        self.prints = merged([*self.prints[:1], heard]), heard
        self.agitation += heard.weight / self.prints[0].weight * (sample.agitation - self.agitation)

    def odds(self, sample: VoiceSample, start: float, spoke_last: bool) -> float:
        """The log odds that this voice, and no newcomer, said the utterance at `start`."""
        presence = math.exp(-max(start - self.heard, 0) / _PRESENCE_S)
        bonus = _PRESENT_BONUS + _WORD_BONUS * max(1 - sample.seconds / WORD_S, 0)
        prior = presence * bonus - (1 - presence) * _ABSENCE_PENALTY
        return prior + self._likeness(sample, spoke_last * presence)

    def with_doubt(self, sample: VoiceSample) -> VoicePrint:
        """The utterance's print, merged with the doubt if it is more like that than the voice."""
        heard, calibration = sample.print, sample.calibration
        assert heard and calibration
        if self.doubt is None:
            return heard
        voice = max(log_odds(heard, self.prints[0], calibration), 0)
        alike = log_odds(heard, self.doubt, calibration) > voice
        return merged([self.doubt, heard]) if alike else heard

    def _likeness(self, sample: VoiceSample, recency: float) -> float:
        """The log likelihood ratio, with an allowance for a shout as far as `recency` grants it."""
        assert sample.calibration
        heard = self.with_doubt(sample)
        odds = (log_odds(heard, own, sample.calibration) for own in self.prints)
        now, usual = (max(one.agitation, _CALM_AGITATION) for one in (sample, self))
        change = max(abs(now - usual) - _USUAL_AGITATION, 0)
        allowance = min(_AGITATION_BONUS * change, _MOST_AGITATION_BONUS)
        return max(odds, default=-math.inf) + recency * allowance
