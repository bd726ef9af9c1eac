"""One voice in a conversation, and how likely it is to have said the next utterance.

Newcomers are rare, so a doubtful utterance joins the nearest voice. It leaves that voice's print
as it was, in case it was someone else's after all.
"""

import math
from dataclasses import dataclass, field, replace

from kowairo.emotion.results import Baseline
from kowairo.speakers.mood import MoodAverage
from kowairo.speakers.prints import Calibration, VoicePrint, log_odds, merged
from kowairo.speakers.results import VoiceSample

WORD_S = 1.3
"""Less speech than this says so little that the conversation must help to place it."""

# A name is held back in doubt, but either mistake about a voice is as bad as the other.
_HEAVIEST = 1.0  # More speech does not average out another day's voice, or another place to stand.
_SIMILAR_ODDS = 1.5  # The strangers who get confused are nearer than the calibration's average one.
_SHARED = 0.5  # The calibration's shared noise is a worst case, of which this much is usual.

# The bonuses and the penalty are a voice's prior log odds against a newcomer.
_PRESENCE_S = 60.0  # The bonuses fade, and the penalty grows, over about this much silence.
_ABSENCE_PENALTY = 1.0
_PRESENT_BONUS = 1.0
_WORD_BONUS = 5.0  # A short word seldom comes from a newcomer.
# Shouting moves a print, so whoever spoke last gets a bonus if the agitation is not their usual.
_CALM_AGITATION = -0.15  # Values below this differ between calm people, and so count as equal.
_USUAL_AGITATION = 0.2  # One person's calm sentences stay within this much of their mean.
_AGITATION_BONUS = 20.0  # This is for each unit of change beyond that.
_MOST_AGITATION_BONUS = 5.0  # With more, a calm stranger is taken for a lively voice before them.


@dataclass
class TrackedVoice:
    heard: float
    """When its last utterance ended, in seconds of the stream."""
    channel: int | None = None
    speaker: str | None = None
    prints: tuple[VoicePrint, ...] = ()
    """The print of all the speech that is surely its own, and that of the latest such speech."""
    agitation: float = 0.0
    """The mean over the speech that is surely its own."""
    baseline: Baseline | None = None
    mood: MoodAverage = field(default_factory=MoodAverage)

    def add(self, sample: VoiceSample, spoke_last: bool, certain: bool) -> None:
        """Remember one more utterance. It is `certain` if a name or a channel vouches for it."""
        heard = sample.print
        assert heard
        if self.prints and not certain and self._likeness(sample, spoke_last) < 0:
            return
        self.prints = merged([*self.prints[:1], heard]), heard
        self.agitation += heard.weight / self.prints[0].weight * (sample.agitation - self.agitation)

    def odds(self, sample: VoiceSample, start: float, spoke_last: bool) -> float:
        """The log odds that this voice, and no newcomer, said the utterance at `start`."""
        presence = math.exp(-max(start - self.heard, 0) / _PRESENCE_S)
        bonus = _PRESENT_BONUS + _WORD_BONUS * max(1 - sample.seconds / WORD_S, 0)
        prior = presence * bonus - (1 - presence) * _ABSENCE_PENALTY
        return prior + self._likeness(sample, spoke_last * presence)

    def _likeness(self, sample: VoiceSample, recency: float) -> float:
        """The log likelihood ratio, with an allowance for a shout as far as `recency` grants it."""
        assert sample.print and sample.calibration
        odds = (_odds(sample.print, own, sample.calibration) for own in self.prints)
        now, usual = (max(one.agitation, _CALM_AGITATION) for one in (sample, self))
        change = max(abs(now - usual) - _USUAL_AGITATION, 0)
        allowance = min(_AGITATION_BONUS * change, _MOST_AGITATION_BONUS)
        return max(odds, default=-math.inf) + recency * allowance


def _odds(first: VoicePrint, second: VoicePrint, calibration: Calibration) -> float:
    """The log odds that two prints of one conversation are one person's."""
    first, second = (replace(one, weight=min(one.weight, _HEAVIEST)) for one in (first, second))
    usual = calibration._replace(shared=_SHARED * calibration.shared)
    return log_odds(first, second, usual) - _SIMILAR_ODDS
