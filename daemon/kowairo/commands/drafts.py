"""Finding the commands that are near an utterance, and having the recogniser score them."""

import math
from dataclasses import dataclass, field

from kowairo.commands.alignment import spliced, stretches
from kowairo.commands.grammar import Goal, Sentence, sentence
from kowairo.commands.matcher import Lookup
from kowairo.commands.phone_scores import HeardPhones
from kowairo.commands.phone_search import likeliest_sentences
from kowairo.interfaces import Decoder, Transcript
from kowairo.language.wordings import Wording

_FARTHEST = 0.7
"""The share of sounds in which a command that the decoder found may differ from the transcript."""
_MOST_BY_PHONES = 3
_BEHIND_IN_PHONES = 10.0
"""A command that fits the phones this much worse than another is not worth scoring."""


@dataclass
class Candidate:
    sentence: Sentence
    wording: Wording
    text: str = ""
    """The whole utterance, as the recogniser would write it if this was said."""
    lead: float = 0.0
    """The recogniser's log probability of that text, less that of its transcript."""
    fit: float | None = None
    """The phone network's log probability of it, if there are phones."""
    cues: dict[str, float] = field(default_factory=dict)
    changes: list[dict[str, float]] = field(default_factory=list)
    """In place of `cues`, those of each word that differs, if the words are weighed apart."""

    @property
    def claims(self) -> list[dict[str, float]]:
        """The cues of each thing that must hold if this command was said."""
        return self.changes or [self.cues]

    @property
    def merit(self) -> float:
        """The log probability by which candidates are ranked."""
        return self.lead if self.fit is None else self.fit

    @property
    def spoken(self) -> str:
        """The whole utterance, with the user's readings."""
        return self.wording.around(self.sentence.spoken)


def wordings_of(lookup: Lookup, core: str, said: Wording) -> list[Wording]:
    """The wordings of `core` that have any sound, each with the name that `said` has."""
    matcher = lookup.matcher
    return [one.within(said) for one in matcher.wordings.of(core) if matcher.sounds.of(one.core)]


def ranked(found: list[Candidate]) -> list[Candidate]:
    """Each command in its best spelling, the best first."""
    best: dict[Goal, Candidate] = {}
    for one in sorted(found, key=lambda one: -one.merit):
        best.setdefault(one.sentence.goal, one)
    return list(best.values())


def drafts(
    lookup: Lookup, wordings: list[Wording], phones: HeardPhones | None, favourite: Sentence | None
) -> list[Candidate]:
    """The commands that are nearest to the transcript or the phones, each in a spelling or two.

    `wordings` are the transcript's, and `favourite` is the choice of a speaker's profile.
    """
    sounds, whole, barest = lookup.matcher.sounds, wordings[0], wordings[-1]
    found = [
        Candidate(one, wording)
        for wording in dict.fromkeys([barest, whole])
        for one in lookup.nearest(wording.core)
    ]
    found += [Candidate(favourite, barest)] if favourite else []
    if phones:
        found = _best_fitting(found + _heard(lookup, barest, phones), lookup, phones)
    spelled: dict[str, Candidate] = {}
    for one in found:
        own = spliced(stretches(one.wording.core, one.sentence.spoken, sounds))
        listed = [one.sentence.text] if sounds.japanese and not phones else []
        for text in map(one.wording.around, [own, *listed]):
            spelled.setdefault(text, Candidate(one.sentence, one.wording, text, fit=one.fit))
    return list(spelled.values())


def _heard(lookup: Lookup, barest: Wording, phones: HeardPhones) -> list[Candidate]:
    """The commands that the phones spell, however garbled the transcript is."""
    paths = likeliest_sentences(lookup.trimmed(barest, "sound"), phones.frames)
    return [
        Candidate(found, Wording(before.text, barest.core, after.text))
        for before, *options, after in paths[: 2 * _MOST_BY_PHONES]
        if (found := sentence(options))
    ]


def _best_fitting(found: list[Candidate], lookup: Lookup, phones: HeardPhones) -> list[Candidate]:
    """The few commands that fit the phones best, each in its best wording."""
    sounds = [lookup.matcher.sounds.of(one.spoken) for one in found]
    for one, fit in zip(found, phones.fits(sounds) if found else (), strict=True):
        one.fit = fit
    found = sorted(found, key=lambda one: -one.merit)
    goals = list(dict.fromkeys(one.sentence.goal for one in found))[:_MOST_BY_PHONES]
    best = [next(one for one in found if one.sentence.goal == goal) for goal in goals]
    return [one for one in best if one.merit > best[0].merit - _BEHIND_IN_PHONES]


def score_drafts(found: list[Candidate], transcript: Transcript, language: str) -> float:
    """Give each draft its lead, and return the transcript's score."""
    texts = [transcript.text, *(one.text for one in found)]
    if transcript.decoder:
        own, *scores = transcript.decoder.score(texts, language)
    else:
        own, *scores = transcript.score(texts) if transcript.score else [0.0] * len(texts)
    for one, score in zip(found, scores, strict=True):
        one.lead = score - own if math.isfinite(score) else -math.inf
    return own


def search_from_drafts(
    found: list[Candidate],
    lookup: Lookup,
    decoder: Decoder,
    heard: str,
    said: Wording,
    barest: Wording,
    hint: str,
) -> float:
    """As `score_drafts`, and add the commands that the decoder finds under the templates."""
    known, constraint = {one.text: one for one in found}, lookup.trimmed(barest, "written")
    hypotheses = decoder.search(constraint, lookup.matcher.language, heard, list(known), hint)
    scores = {one.text: one.score for one in hypotheses}
    for text, score in scores.items():
        bare = text.removeprefix(said.before).removesuffix(said.after)
        if text not in known and text != heard and (match := lookup.find(bare)):
            wording, listed = match
            if min(lookup.distance(w.core, listed) for w in (said, barest)) <= _FARTHEST:
                found.append(known.setdefault(text, Candidate(listed, wording.within(said), text)))
        if text in known:
            known[text].lead = score - scores[heard] if math.isfinite(score) else -math.inf
    return scores[heard]
