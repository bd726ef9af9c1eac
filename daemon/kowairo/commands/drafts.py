"""Finding the commands that are near a transcript, and having the recogniser score them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from kowairo.commands.alignment import spliced, stretches
from kowairo.commands.grammar import Sentence
from kowairo.commands.matcher import Lookup
from kowairo.interfaces import Transcript
from kowairo.language.wordings import Wording


@dataclass
class Candidate:
    sentence: Sentence
    wording: Wording
    text: str
    """The whole utterance, as the recogniser would write it if this was said."""
    lead: float = 0.0
    """The recogniser's log probability of that text, less that of its transcript."""
    cues: dict[str, float] = field(default_factory=dict)


def drafts(
    lookup: Lookup, wordings: list[Wording], favoured: Sequence[Sentence]
) -> dict[str, Candidate]:
    """The `favoured` commands and those that sound nearest, by the texts that are to be scored."""
    sounds, found = lookup.matcher.sounds, dict[str, Candidate]()
    for wording in dict.fromkeys([wordings[-1], wordings[0]]):
        for one in [*lookup.nearest(wording.core), *favoured]:
            spellings = [spliced(stretches(wording.core, one.spoken, sounds))]
            for text in map(wording.around, spellings + [one.text] * sounds.japanese):
                found.setdefault(text, Candidate(one, wording, text))
        favoured = ()
    return found


def score_drafts(
    found: dict[str, Candidate],
    lookup: Lookup,
    transcript: Transcript,
    said: Wording,
    core: Wording,
) -> float:
    """Give each draft its lead, add what the decoder finds, and return the transcript's score."""
    heard, texts = transcript.text, list(found)
    if transcript.decoder:
        language, constraint = lookup.matcher.language, lookup.constraint(core)
        hypotheses = transcript.decoder.search(constraint, language, heard, texts)
        scores = {one.text: one.score for one in hypotheses}
    elif transcript.score:
        scores = dict(zip([heard, *texts], transcript.score([heard, *texts]), strict=True))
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
