"""One voice in a conversation, and how likely it is to have said the next utterance."""

import math
from dataclasses import dataclass, field

from kowairo.emotion.results import Baseline
from kowairo.speakers.mood import MoodAverage
from kowairo.speakers.prints import VoicePrint, log_odds, merged
from kowairo.speakers.results import VoiceSample

WORD_S = 1.3
"""Less speech than this says so little that the conversation must help to place it."""

# The bonuses and the penalty are added to a voice's log odds against a newcomer.
_PRESENCE_S = 60.0  # The bonuses fade, and the penalty grows, over about this much silence.
_ABSENCE_PENALTY = 2.0
_PRESENT_BONUS = 0.5
_WORD_BONUS = 3.0  # A short word seldom comes from a newcomer.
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
    """The print of all its speech, and that of its last utterance."""
    agitation: float = 0.0
    """The mean over its speech."""
    baseline: Baseline | None = None
    mood: MoodAverage = field(default_factory=MoodAverage)

    def add(self, sample: VoiceSample) -> None:
        """Remember what the voice sounded like in one more utterance."""
        assert sample.print
        self.prints = merged([*self.prints[:1], sample.print]), sample.print
        share = sample.print.weight / self.prints[0].weight
        self.agitation += share * (sample.agitation - self.agitation)

    def odds(self, sample: VoiceSample, start: float, spoke_last: bool) -> float:
        """The log odds that this voice, and no newcomer, said the utterance at `start`."""
        assert sample.print and sample.calibration
        odds = [log_odds(sample.print, own, sample.calibration) for own in self.prints]
        bonus = _PRESENT_BONUS + _WORD_BONUS * max(1 - sample.seconds / WORD_S, 0)
        if spoke_last:
            now, usual = (max(one.agitation, _CALM_AGITATION) for one in (sample, self))
            change = max(abs(now - usual) - _USUAL_AGITATION, 0)
            bonus += min(_AGITATION_BONUS * change, _MOST_AGITATION_BONUS)
        presence = math.exp(-max(start - self.heard, 0) / _PRESENCE_S)
        return max(odds, default=-math.inf) + presence * bonus - (1 - presence) * _ABSENCE_PENALTY
