"""The commands that may have been said although the transcript has something else."""

import math
from typing import TYPE_CHECKING

from kowairo.commands import cues
from kowairo.commands.alignment import Stretch, stretches
from kowairo.commands.drafts import Candidate, drafts, score_drafts
from kowairo.commands.grammar import Goal, Sentence
from kowairo.commands.matcher import Lookup
from kowairo.commands.phone_scores import HeardPhones, heard_phones
from kowairo.interfaces import Transcript
from kowairo.language.meaning import Meaning, meaning
from kowairo.language.pronunciation import Pronouncer
from kowairo.language.wordings import Wording

if TYPE_CHECKING:
    from kowairo.hmm.spotter import Evidence

_FARTHEST = 0.7
"""The share of sounds in which a command that the decoder found may differ from the transcript."""
_LEAST_LEAD = -30.0
_CLEAR_SOUND, _CLEAR_SPELLING = math.log(1 / 3), math.log(0.6)
"""A transcript this probable is clear. Without a reader it may differ in its spelling alone."""
_LEAST_LEAD_IF_CLEAR = math.log(0.1)
_MOST_WORDS_OF_A_COMMAND = 10
"""In a longer sentence a numeral is more often part of a word, as in 一緒."""
_CLOSE_RIVAL = 4.0
"""A second command is weighed too if it scores within this of the first."""


def candidates(
    lookup: Lookup,
    transcript: Transcript,
    said: Wording,
    evidence: "Evidence | None",
    favourite: Sentence | None,
    every_cue: bool = False,
) -> list[Candidate]:
    """The few commands that are worth weighing, with their cues.

    `said` is the transcript with the robot's name set apart, and `favourite` the profile's choice.
    Phones make the decoder's confirmation needless, so only `every_cue` asks for both.
    """
    sounds, decoder = lookup.matcher.sounds, transcript.decoder
    wordings = [
        Wording(said.before + one.before, one.core, one.after + said.after, one.repeats)
        for one in lookup.matcher.wordings.of(said.core)
        if sounds.of(one.core)
    ]
    if not (wordings and (decoder or transcript.score or evidence)):
        return []
    phones = heard_phones(decoder, sounds.language)
    favoured = [favourite] if favourite else []
    if phones:
        favoured += lookup.nearest_to_sound(phones.likeliest)[:2]
    if not (found := drafts(lookup, wordings, favoured)):
        return []
    own = score_drafts(found, lookup, transcript, said, wordings[-1])
    clear = decoder and own > (_CLEAR_SOUND if sounds.reader else _CLEAR_SPELLING)
    ranked, kept = _ranked(list(found.values()), phones, sounds), list[Candidate]()
    heard = meaning(transcript.text, sounds.language)
    for merit, one in ranked:
        far = min(lookup.distance(w.core, one.sentence) for w in (wordings[0], wordings[-1]))
        behind = len(kept) > 1 or (kept and merit < ranked[0][0] - _CLOSE_RIVAL)
        if one.lead < (_LEAST_LEAD_IF_CLEAR if clear else _LEAST_LEAD):
            continue
        if (far > _FARTHEST and one.sentence not in favoured) or (
            behind and one.sentence != favourite
        ):
            continue
        spoken = one.wording.around(one.sentence.spoken)
        if phones and phones.confirm(sounds.of(transcript.text), sounds.of(spoken)):
            continue
        aligned = stretches(transcript.text, spoken, sounds)
        listed = meaning(one.wording.around(one.sentence.text), sounds.language)
        if not (alike := _compatible(heard, listed, aligned, sounds)):
            continue
        one.cues = cues.of_text(aligned, alike, listed, one.sentence, sounds)
        one.cues["confidence"] = transcript.confidence
        if decoder or transcript.score:
            one.cues |= cues.of_scores(one.lead, [x.lead for _, x in ranked if x is not one])
        if decoder and (every_cue or not phones):
            confirmation = decoder.confirm(one.text, sounds.language)
            one.cues |= cues.of_decoder(own, confirmation, sounds.japanese)
        if phones:
            one.cues |= cues.of_phones(phones, sounds.of(spoken), sounds.of(transcript.text))
        if evidence:
            one.cues |= cues.of_profile(evidence, spoken, transcript.text)
        kept.append(one)
    return kept


def _ranked(
    found: list[Candidate], phones: HeardPhones | None, sounds: Pronouncer
) -> list[tuple[float, Candidate]]:
    """Each command in its best spelling, with its lead plus its fit to the phones, best first."""
    spoken = [sounds.of(one.wording.around(one.sentence.spoken)) for one in found]
    fits = phones.fits(spoken) if phones else [0.0] * len(found)
    merits = [(one.lead + fit, one) for fit, one in zip(fits, found, strict=True)]
    best: dict[Goal, tuple[float, Candidate]] = {}
    for merit, one in sorted(merits, key=lambda pair: -pair[0]):
        best.setdefault(one.sentence.goal, (merit, one))
    return list(best.values())


def _compatible(
    heard: Meaning, listed: Meaning, aligned: list[Stretch], sounds: Pronouncer
) -> Meaning | None:
    """What the transcript means, unless it names something other than the command does."""
    # Words of the same sound are the same words: いい may be the letter E.
    alike = meaning("".join(x.heard if x.edits else x.listed for x in aligned), sounds.language)
    if (alike.contradicts(listed) and heard.contradicts(listed)) or heard.counts_otherwise(listed):
        return None
    # Japanese numbers are a syllable or two long, so one that was not heard is not guessed.
    unheard = len(listed.quantities) > max(len(alike.quantities), len(heard.quantities))
    if sounds.japanese and unheard and len(aligned) <= _MOST_WORDS_OF_A_COMMAND:
        return None
    return None if cues.drops_a_word(aligned, sounds) else alike
