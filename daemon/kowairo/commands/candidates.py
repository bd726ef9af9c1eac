"""The commands that may have been said although the transcript has something else."""

import math
from typing import TYPE_CHECKING

from kowairo.commands import cues
from kowairo.commands.alignment import stretches
from kowairo.commands.drafts import (
    Candidate,
    drafts,
    ranked,
    score_drafts,
    search_from_drafts,
    wordings_of,
)
from kowairo.commands.grammar import Sentence
from kowairo.commands.matcher import Lookup
from kowairo.commands.phone_scores import HeardPhones
from kowairo.commands.screening import CLOSE_RIVAL, overruled, screened
from kowairo.commands.second_reading import reread_candidates
from kowairo.interfaces import Transcript
from kowairo.language.wordings import Wording

if TYPE_CHECKING:
    from kowairo.hmm.spotter import Evidence

_MAY_BE_CLEAR = 0.9
"""A transcript with less confidence is not that probable, so it need not be scored to tell."""
_REFUTED = 5.0
"""Nor is it clear if the command fits the phones better by this much, and names the same values."""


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
    if decoder and not sounds.japanese:
        return reread_candidates(lookup, decoder, transcript.text, said)
    wordings = wordings_of(lookup, said.core, said)
    if not (wordings and (decoder or transcript.score or evidence)):
        return []
    if not (found := drafts(lookup, wordings, phones, favourite)):
        return []
    own = -math.inf
    if decoder and not phones:
        own = search_from_drafts(found, lookup, decoder, transcript.text, said, wordings[-1], "")
    elif not phones:
        own = score_drafts(found, transcript, sounds.language)
    found, kept = ranked(found), list[Candidate]()
    for one in found:
        behind = len(kept) > 1 or one.merit < found[0].merit - CLOSE_RIVAL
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
        if overruled(own, one.lead, sounds, bool(decoder)):
            continue
        margin = one.merit - max((x.merit for x in found if x is not one), default=-math.inf)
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
