"""Whether a speaker has finished, judged at a pause from their words and their voice."""

from enum import Enum

from kowairo.language.completeness import Ending, ending_of


class Turn(Enum):
    """The verdict at a pause. It decides how long the silence must last to end the utterance."""

    FINISHED = "finished"
    DOUBTFUL = "doubtful"
    UNFINISHED = "unfinished"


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
    ending = ending_of(text, language)
    if command:
        closed = ending is Ending.CLOSED and not extensible
        return Turn.FINISHED if closed and (voice or 0) > 0.5 else Turn.DOUBTFUL
    if unfinished or ending in (Ending.HESITATION, Ending.OPEN):
        return Turn.UNFINISHED
    return Turn.DOUBTFUL if ending in (Ending.UNKNOWN, Ending.REQUEST) else Turn.FINISHED
