"""Which of the places where a keyword may have been said hold a whole word."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kowairo.audio.keyword_windows import KeywordWindow
from kowairo.commands.keyword_hearing import Sighting, WindowTranscript
from kowairo.commands.keyword_history import Spotted
from kowairo.commands.keyword_list import KeywordList
from kowairo.interfaces import RATE

_EDGE_S = 0.04
"""Unless the speech has paused, a word must end this long before the window does."""
_QUICKEST_SOUND_S = 0.025
"""A word that the recogniser places in less time than this for each sound was not said."""
_JITTER_S = 0.06  # The times of two tokens may be out of order by this much.


@dataclass(frozen=True)
class KeywordCandidate:
    """A whole keyword that may have been said."""

    word: Spotted
    """Its confidence is the probability of both the keyword and the language it was heard in."""
    alone: bool
    """It is all that was said before a pause."""


def candidates(
    hearings: Sequence[WindowTranscript], window: KeywordWindow, keywords: KeywordList
) -> list[KeywordCandidate]:
    """The whole keywords that the hearings may hold.

    A word such as "stop" is heard in either language, so its probabilities in them are added.
    """
    each = [list(_in_hearing(hearing, window, keywords)) for hearing in hearings]
    found = []
    for own in each:
        for candidate in own:
            word, total = candidate.word, candidate.word.confidence
            for others in (others for others in each if others is not own):
                alike = (c.word for c in others if keywords.alike(c.word.text, word.text))
                total += max((same.confidence for same in alike if same.overlap(word)), default=0)
            found.append(replace(candidate, word=replace(word, confidence=total)))
    return found


def _in_hearing(
    hearing: WindowTranscript, window: KeywordWindow, keywords: KeywordList
) -> Iterator[KeywordCandidate]:
    # The spellings of a keyword at one place share its probability.
    summed: dict[tuple[str, float], Sighting] = {}
    for sighting in sorted(hearing.sightings, key=lambda sighting: -sighting.score):
        place = sighting.keyword, sighting.start_s
        if best := summed.get(place):
            total = math.log(math.exp(best.score) + math.exp(sighting.score))
            sighting = replace(best, score=min(total, 0))
        summed[place] = sighting
    for sighting in (*summed.values(), *keywords.in_text(hearing)):
        keyword, start_s = sighting.keyword, sighting.start_s
        end_s = min(sighting.next_s, start_s + keywords.longest_s(keyword))
        whole = window.paused or end_s <= len(window.samples) / RATE - _EDGE_S
        in_order = sighting.last_s <= sighting.next_s + _JITTER_S
        if whole and in_order and end_s - start_s >= _QUICKEST_SOUND_S * keywords.length[keyword]:
            probability = math.exp(sighting.score) * hearing.share
            word = Spotted(keyword, probability, start_s, end_s, keywords.language[keyword])
            yield KeywordCandidate(word, alone=window.paused and _covers_all(sighting, hearing))


def _covers_all(sighting: Sighting, hearing: WindowTranscript) -> bool:
    """Whether the transcript has no word before the keyword or after it."""
    times = [
        at for at, letter in zip(hearing.times, hearing.text, strict=False) if letter.isalnum()
    ]
    return all(sighting.start_s - _JITTER_S < at < sighting.next_s - _JITTER_S for at in times)
