"""Ruling out a command by the transcript's meaning or its score, or by the phones."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from kowairo.commands import cues
from kowairo.commands.alignment import Stretch
from kowairo.commands.drafts import Candidate
from kowairo.commands.phone_scores import HeardPhones
from kowairo.language.meaning import Meaning, meaning
from kowairo.language.pronunciation import Pronouncer

if TYPE_CHECKING:
    from kowairo.hmm.spotter import Evidence

CLOSE_RIVAL = 4.0
"""A second command is weighed too if it scores within this of the first."""

_LEAST_LEAD, _LEAST_LEAD_IF_CLEAR = -30.0, math.log(0.1)
_CLEAR_SOUND, _CLEAR_SPELLING = math.log(1 / 3), math.log(0.6)
"""A transcript this probable is clear. Without a reader it may differ in its spelling alone."""
_WORD = 4
"""This many sounds make a word that carries meaning, as "a" and を do not."""
_LIGHT_WORDS = ("the", "and")
"""In English every word of three letters carries meaning, but for these."""
_MOST_WORDS_OF_A_COMMAND = 10
"""In a longer sentence a numeral is more often part of a word, as in 一緒."""
_LEAST_CUES = {"phones": -1.3, "phones_value": 0.5}
"""Below any of these the phones rule a command out, and the decoder's time is saved."""
_LEAST_CUES_IF_SHORT = _LEAST_CUES | {"phones_worst": -12.0, "phones_lead": -8.0}
_SHORT = 50
"""In sounds. A longer sentence may well have a word that is read otherwise than it is said."""
_LEAST_CUES_IN_CONFLICT = _LEAST_CUES_IF_SHORT | {"phones_lead": 2.0, "phones_value": 2.0}
"""The phones must be this sure to set aside a transcript that names something else."""
_AS_WELL, _CLEARLY = 1.0, 3.0
"""The phones confirm a transcript that fits as well as any sound, and clearly beats the command."""


def screened(
    one: Candidate,
    text: str,
    aligned: Sequence[Stretch],
    sounds: Pronouncer,
    phones: HeardPhones | None,
    evidence: "Evidence | None",
) -> dict[str, float] | None:
    """The cues of the transcript `text` and of the phones, or None if they rule `one` out."""
    heard = meaning(text, sounds.language)
    listed = meaning(one.wording.around(one.sentence.text), sounds.language)
    # Words of the same sound are the same words: いい may be the letter E.
    alike = meaning("".join(x.heard if x.edits else x.listed for x in aligned), sounds.language)
    conflict = _conflict(heard, alike, listed, aligned, sounds)
    if listed.negations not in (heard.negations, alike.negations) or (conflict and not phones):
        return None
    found = cues.of_text(aligned, alike, listed, one.sentence, sounds)
    if phones:
        by_phones, rivals = cues.of_phones(phones, one.spoken, sounds.of(text))
        least = _LEAST_CUES_IF_SHORT if len(sounds.of(one.spoken)) <= _SHORT else _LEAST_CUES
        least = _LEAST_CUES_IN_CONFLICT if conflict else least
        if any(by_phones[name] < least[name] for name in least):
            return None
        if by_phones["phones_transcript"] > -_AS_WELL and by_phones["phones_lead"] < -_CLEARLY:
            return None
        found |= by_phones | {"conflict": float(conflict)}
        if evidence:
            found |= cues.of_rivals(evidence, sounds.of(one.spoken), rivals)
    return found


def overruled(own: float, lead: float, sounds: Pronouncer, decoded: bool) -> bool:
    """Whether a command's `lead` over a transcript that scores `own` is too low to weigh it.

    Only a decoder's scores are probabilities, by which a transcript can be called clear.
    """
    clear = decoded and own > (_CLEAR_SOUND if sounds.reader else _CLEAR_SPELLING)
    return lead < (_LEAST_LEAD_IF_CLEAR if clear else _LEAST_LEAD)


def _conflict(
    heard: Meaning, alike: Meaning, listed: Meaning, aligned: Sequence[Stretch], sounds: Pronouncer
) -> bool:
    """Whether the transcript names something other than the command does.

    `alike` is what it would mean in the command's spelling, wherever the two sound the same.
    """
    if (alike.contradicts(listed) and heard.contradicts(listed)) or heard.counts_otherwise(listed):
        return True
    # Japanese numbers are a syllable or two long, so one that was not heard is not guessed.
    unheard = len(listed.quantities) > max(len(alike.quantities), len(heard.quantities))
    if sounds.japanese and unheard and len(aligned) <= _MOST_WORDS_OF_A_COMMAND:
        return True
    return any(_passes_over_a_word(one, sounds) for one in aligned[1:])


def _passes_over_a_word(stretch: Stretch, sounds: Pronouncer) -> bool:
    """Whether the command merely lacks a word that was heard, which may be an unlisted value."""
    if sounds.language != "en":
        return stretch.edits >= _WORD and not sounds.of(stretch.listed)
    heard, listed = (list(map(sounds.of, x.split())) for x in (stretch.heard, stretch.listed))
    lacking = [word for word in heard if word not in listed and word not in _LIGHT_WORDS]
    return set(listed) <= set(heard) and any(len(word) > 2 for word in lacking)
