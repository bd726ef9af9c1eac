"""The commands that may have been said although the transcript has something else."""

import math
from typing import TYPE_CHECKING

from kowairo.commands import cues
from kowairo.commands.alignment import stretches
from kowairo.commands.drafts import Candidate, drafts, score_drafts, search_from_drafts
from kowairo.commands.grammar import Goal, Sentence
from kowairo.commands.matcher import Lookup
from kowairo.commands.phone_scores import HeardPhones
from kowairo.commands.screening import screened
from kowairo.interfaces import Transcript
from kowairo.language.wordings import Wording

if TYPE_CHECKING:
    from kowairo.hmm.spotter import Evidence

_LEAST_LEAD = -30.0
_CLEAR_SOUND, _CLEAR_SPELLING = math.log(1 / 3), math.log(0.6)
"""A transcript this probable is clear. Without a reader it may differ in its spelling alone."""
_LEAST_LEAD_IF_CLEAR = math.log(0.1)
_MAY_BE_CLEAR = 0.9
"""A transcript with less confidence is not that probable, so it need not be scored to tell."""
_REFUTED = 5.0
"""Nor is it clear if the command fits the phones better by this much, and names the same values."""
_CLOSE_RIVAL = 4.0
"""A second command is weighed too if it scores within this of the first."""


def candidates(
    lookup: Lookup,
    transcript: Transcript,
    said: Wording,
    phones: HeardPhones | None,
    evidence: "Evidence | None",
    favourite: Sentence | None,
) -> list[Candidate]:
    """The few commands that are worth weighing, with their cues.

    `said` is the transcript with the robot's name set apart, and `favourite` the profile's choice.
    """
    sounds, decoder = lookup.matcher.sounds, transcript.decoder
    wordings = [w.within(said) for w in lookup.matcher.wordings.of(said.core) if sounds.of(w.core)]
    if not (wordings and (decoder or transcript.score or evidence)):
        return []
    if not (found := drafts(lookup, wordings, phones, favourite)):
        return []
    own = -math.inf
    if decoder and not phones:
        own = search_from_drafts(found, lookup, transcript, said, wordings[-1])
    elif not phones:
        own = score_drafts(found, transcript, sounds.language)
    ranked, kept = _ranked(found), list[Candidate]()
    for one in ranked:
        behind = len(kept) > 1 or one.merit < ranked[0].merit - _CLOSE_RIVAL
        if (kept or phones) and behind and one.sentence != favourite:
            continue
        aligned = stretches(transcript.text, one.spoken, sounds)
        # A command that is both farther from the transcript and less likely is no rival.
        edits = math.log1p(sum(stretch.edits for stretch in aligned))
        if kept and not sounds.japanese and edits > kept[0].cues["log_edits"]:
            continue
        if not (passed := screened(one, transcript.text, aligned, sounds, phones, evidence)):
            continue
        if phones and _may_be_clear(transcript, passed):
            own = score_drafts([one], transcript, sounds.language)
        # A command that was not scored has no lead, and so passes.
        clear = decoder and own > (_CLEAR_SOUND if sounds.reader else _CLEAR_SPELLING)
        if one.lead < (_LEAST_LEAD_IF_CLEAR if clear else _LEAST_LEAD):
            continue
        margin = one.merit - max((x.merit for x in ranked if x is not one), default=-math.inf)
        one.cues = passed | {"confidence": transcript.confidence, "margin": min(max(margin, -5), 5)}
        if (decoder or transcript.score) and not phones:
            one.cues |= cues.of_scores(own, one.lead)
        if decoder:
            one.cues |= cues.of_hint(decoder, transcript.text, one.text, aligned, sounds.language)
        if evidence:
            one.cues |= cues.of_profile(evidence, one.spoken, transcript.text)
        kept.append(one)
    return kept


def _may_be_clear(transcript: Transcript, found: dict[str, float]) -> bool:
    """Whether the recogniser is sure, and the phones' cues that were `found` do not refute it."""
    refuted = found["phones_lead"] > _REFUTED and not found["conflict"]
    return transcript.confidence > _MAY_BE_CLEAR and not refuted


def _ranked(found: list[Candidate]) -> list[Candidate]:
    """Each command in its best spelling, the best first."""
    best: dict[Goal, Candidate] = {}
    for one in sorted(found, key=lambda one: -one.merit):
        best.setdefault(one.sentence.goal, one)
    return list(best.values())
