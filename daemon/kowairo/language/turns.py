"""Whether a speaker has finished, judged at a pause from their words and their voice."""

import math
from dataclasses import dataclass
from enum import Enum
from functools import cache
from pathlib import Path

import msgspec

from kowairo.language.completeness import Ending, ending_of

SCALES_FILE = Path(__file__).with_name("turn_scales.json")
"""`python -m kowairo.training.turns head` rebuilds it."""
WEIGHED = (Ending.UNKNOWN, Ending.PREDICATE, Ending.CLOSED)
"""The endings that are weighed against the voice. The others mostly decide by themselves."""

_SUREST = 1e-6  # A probability stays this far from 0 and 1, so that it has odds.


class Turn(Enum):
    """The verdict at a pause. It decides how long the silence must last to end the utterance."""

    FINISHED = "finished"
    DOUBTFUL = "doubtful"
    UNFINISHED = "unfinished"


_BY_WORDS = {
    Ending.HESITATION: Turn.UNFINISHED,
    Ending.OPEN: Turn.UNFINISHED,
    Ending.UNKNOWN: Turn.DOUBTFUL,
    Ending.ANSWER: Turn.DOUBTFUL,
    Ending.REQUEST: Turn.DOUBTFUL,
    Ending.PREDICATE: Turn.FINISHED,
    Ending.REPLY: Turn.FINISHED,
    Ending.CLOSED: Turn.FINISHED,
}


@dataclass(frozen=True)
class Scale:
    """How the voice and the ending of a language add up to a score, and what the score means."""

    voice: float
    """The weight of the log odds that the recogniser gives."""
    endings: dict[str, float]
    """What each ending adds."""
    unfinished_below: float
    finished_from: float
    lingering_below: float
    """Below these log odds, a few words are the beginning of a sentence and not an answer."""

    def verdict(self, odds: float, ending: Ending, exclaimed: bool) -> Turn:
        """`odds` are the logarithm of the recogniser's odds that the turn is over."""
        # The head learned mostly from reading, so it may not hold back an exclamation.
        if ending is Ending.ANSWER and odds < self.lingering_below and not exclaimed:
            return Turn.UNFINISHED
        if ending not in WEIGHED:
            return by_words(ending, exclaimed)
        score = self.voice * odds + self.endings[ending.value]
        if score < self.unfinished_below and not (exclaimed or ending is Ending.CLOSED):
            return Turn.UNFINISHED
        return Turn.FINISHED if score >= self.finished_from else Turn.DOUBTFUL


def is_exclaimed(text: str) -> bool:
    return text.rstrip().endswith(("!", "！"))


def by_words(ending: Ending, exclaimed: bool) -> Turn:
    """The verdict of the words alone."""
    return Turn.DOUBTFUL if exclaimed and ending is Ending.OPEN else _BY_WORDS[ending]


def scale_name(language: str) -> str:
    """The languages without rules for their endings share one scale."""
    return language if language in ("ja", "en") else "other"


@cache
def _scales() -> dict[str, Scale]:
    return msgspec.json.decode(SCALES_FILE.read_bytes(), type=dict[str, Scale])


def judge_turn(
    text: str,
    language: str,
    *,
    voice: float | None = None,
    command: bool = False,
    unfinished: bool = False,
    extensible: bool = False,
) -> Turn:
    """Judge the pause after `text`.

    `voice` is the recogniser's probability that the turn is over, if it can tell. `command` says
    that a listed command matched, and `extensible` that its template could go on. `unfinished`
    says that the words are only the robot's name or the beginning of a template.
    """
    if unfinished and not command:
        return Turn.UNFINISHED
    ending, exclaimed = ending_of(text, language), is_exclaimed(text)
    if voice is None:
        turn = by_words(ending, exclaimed)
    else:
        voice = min(max(voice, _SUREST), 1 - _SUREST)
        odds = math.log(voice / (1 - voice))
        turn = _scales()[scale_name(language)].verdict(odds, ending, exclaimed)
    if not command:
        return turn
    if extensible:
        return Turn.UNFINISHED if turn is Turn.UNFINISHED else Turn.DOUBTFUL
    # ドアを開けて may go on with ほしくない, so both the words and the voice must have ended.
    safe = turn is Turn.FINISHED and ending is Ending.CLOSED and voice is not None
    return Turn.FINISHED if safe else Turn.DOUBTFUL
