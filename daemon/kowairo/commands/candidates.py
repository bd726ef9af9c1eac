"""The commands that may have been said although the transcript has something else."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kowairo.commands import cues
from kowairo.commands.alignment import spliced, stretches
from kowairo.commands.grammar import Goal, Sentence
from kowairo.commands.matcher import Lookup
from kowairo.interfaces import Transcript
from kowairo.language.meaning import meaning
from kowairo.language.wordings import Wording

if TYPE_CHECKING:
    from kowairo.hmm.spotter import Evidence

_FARTHEST = 0.7
"""The share of sounds in which a command that the decoder found may differ from the transcript."""
_LEAST_LEAD = -20.0
_CLEAR_SOUND, _CLEAR_SPELLING = math.log(1 / 3), math.log(0.6)
"""A transcript this probable is clear. Without a reader it may differ in its spelling alone."""
_LEAST_LEAD_IF_CLEAR = math.log(0.1)
_CLOSE_RIVAL = 4.0
"""A second command is weighed too if it scores within this of the first."""


@dataclass
class Candidate:
    sentence: Sentence
    wording: Wording
    text: str
    """The whole utterance, as the recogniser would write it if this was said."""
    lead: float = 0.0
    """The recogniser's log probability of that text, less that of its transcript."""
    cues: dict[str, float] = field(default_factory=dict)


def candidates(
    lookup: Lookup,
    transcript: Transcript,
    said: Wording,
    evidence: "Evidence | None",
    favoured: Sentence | None,
) -> list[Candidate]:
    """The few commands that are worth weighing, with their cues.

    `said` is the transcript with the robot's name set apart, and `favoured` the profile's choice.
    """
    matcher, decoder = lookup.matcher, transcript.decoder
    wordings = [
        Wording(said.before + one.before, one.core, one.after + said.after, one.repeats)
        for one in matcher.wordings.of(said.core)
        if matcher.sounds.of(one.core)
    ]
    if not (wordings and (decoder or transcript.score or evidence)):
        return []
    found = _drafts(lookup, wordings, favoured)
    if not found:
        return []
    own = _score(found, lookup, transcript, said, wordings[-1])
    best: dict[Goal, Candidate] = {}
    for one in sorted(found.values(), key=lambda one: -one.lead):
        best.setdefault(one.sentence.goal, one)
    heard, kept = meaning(transcript.text, matcher.language), list[Candidate]()
    clear = decoder and own > (_CLEAR_SOUND if matcher.sounds.reader else _CLEAR_SPELLING)
    japanese = matcher.sounds.japanese
    least = _LEAST_LEAD_IF_CLEAR if clear else _LEAST_LEAD
    for one in best.values():
        far = min(lookup.distance(w.core, one.sentence) for w in (wordings[0], wordings[-1]))
        behind = len(kept) > 1 or (kept and one.lead < kept[0].lead - _CLOSE_RIVAL)
        if one.lead < least or far > _FARTHEST or (behind and one.sentence != favoured):
            continue
        listed = meaning(one.wording.around(one.sentence.text), matcher.language)
        spoken = one.wording.around(one.sentence.spoken)
        aligned = stretches(transcript.text, spoken, matcher.sounds)
        # Words of the same sound are the same words: いい may be the letter E.
        alike = meaning(
            "".join(x.heard if x.edits else x.listed for x in aligned), matcher.language
        )
        if alike.contradicts(listed) and heard.contradicts(listed):
            continue
        if heard.counts_otherwise(listed) or cues.drops_a_word(aligned, matcher.sounds):
            continue
        one.cues = cues.of_text(aligned, alike, listed, one.sentence, matcher.sounds)
        one.cues["confidence"] = transcript.confidence
        if decoder or transcript.score:
            rivals = [other.lead for other in best.values() if other is not one]
            one.cues |= cues.of_scores(one.lead, rivals)
        if decoder:
            one.cues |= cues.of_decoder(own, decoder.confirm(one.text, matcher.language), japanese)
        if evidence:
            one.cues |= cues.of_profile(evidence, spoken, transcript.text)
        kept.append(one)
    return kept


def _drafts(
    lookup: Lookup, wordings: list[Wording], favoured: Sentence | None
) -> dict[str, Candidate]:
    """The commands that sound nearest, by the texts in which they are to be scored."""
    sounds, found = lookup.matcher.sounds, dict[str, Candidate]()
    for wording in dict.fromkeys([wordings[-1], wordings[0]]):
        for one in filter(None, [*lookup.nearest(wording.core), favoured]):
            spellings = [spliced(stretches(wording.core, one.spoken, sounds))]
            for text in map(wording.around, spellings + [one.text] * sounds.japanese):
                found.setdefault(text, Candidate(one, wording, text))
        favoured = None
    return found


def _score(
    found: dict[str, Candidate],
    lookup: Lookup,
    transcript: Transcript,
    said: Wording,
    core: Wording,
) -> float:
    """Give each draft its lead, add what the decoder finds, and return the transcript's score."""
    heard, drafts = transcript.text, list(found)
    if transcript.decoder:
        language, constraint = lookup.matcher.language, lookup.constraint(core)
        hypotheses = transcript.decoder.search(constraint, language, heard, drafts)
        scores = {one.text: one.score for one in hypotheses}
    elif transcript.score:
        scores = dict(zip([heard, *drafts], transcript.score([heard, *drafts]), strict=True))
    else:
        return 0.0
    for text, score in scores.items():
        if text not in found and text != heard:
            bare = text.removeprefix(said.before).removesuffix(said.after)
            if match := lookup.find(bare):
                wording, sentence = match
                whole = Wording(
                    said.before + wording.before, wording.core, wording.after + said.after
                )
                found[text] = Candidate(sentence, whole, text)
        if text in found:
            found[text].lead = score - scores[heard] if math.isfinite(score) else -math.inf
    return scores[heard]
