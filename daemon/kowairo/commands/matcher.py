"""Deciding which listed phrase was said, if any."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from kowairo.commands.acceptance import LONGEST_COMMAND, MOST_SCORE_LEAD, Cues, log_odds
from kowairo.commands.near_misses import leads
from kowairo.commands.phone_scores import audible, ctc_scores
from kowairo.interfaces import Entry, Samples, Transcript
from kowairo.language.pronunciation import Pronouncer, letters

if TYPE_CHECKING:
    from kowairo.hmm.spotter import Evidence

_ALIGNED = 100  # of the phrases nearest by sound, against the phone probabilities
_CLEAR_LEAD = 1.5  # of the phrase that fits them best, over the next
_UNSCORED = -5.0  # the lead assumed for a recogniser that cannot score: that of a usual command


class PhraseMatcher:
    """A phrase list. A transcript that sounds the same as a phrase is that phrase.

    Otherwise the phrase that each kind of evidence favours is weighed against the transcript.
    """

    def __init__(self, entries: Sequence[Entry], sounds: Pronouncer) -> None:
        self.entries, self._sounds = entries, sounds
        self._listed = [sounds.of(entry.spoken) for entry in entries]
        self._exact = dict(zip(self._listed[::-1], entries[::-1], strict=True))
        self._spelled = {letters(entry.text): entry for entry in entries[::-1]}
        self._longest = max(map(len, self._listed), default=0)
        self._known_phones: dict[int, list[str]] = {}

    def match(
        self, transcript: Transcript, heard: Entry, evidence: "Evidence | None"
    ) -> Entry | None:
        """`heard` is the transcript with listed words respelled. `evidence` is the profile's."""
        if not self.entries or not (sound := self._sounds.of(heard.spoken)):
            return None
        if exact := self.exact(heard, sound):
            return exact
        if not (transcript.score or evidence) or len(sound) > 2 * self._longest + 8:
            return None
        chances = partial(
            log_odds, phones=transcript.phones is not None, profile=evidence is not None
        )
        # Scoring is the costly part, so it is left out where no score could be enough.
        hopeful = {
            entry: cues
            for entry, cues in self.shortlist(transcript, heard, sound, evidence).items()
            if chances(replace(cues, score_lead=MOST_SCORE_LEAD)) > 0
        }
        found = {entry: chances(cues) for entry, cues in scored(hopeful, transcript).items()}
        best = max(found, key=found.__getitem__, default=None)
        return best if best and found[best] > 0 else None

    def exact(self, heard: Entry, sound: str) -> Entry | None:
        """The phrase that is spelled like `heard`, or has its `sound`."""
        return self._exact.get(sound) or self._spelled.get(letters(heard.text))

    def shortlist(
        self, transcript: Transcript, heard: Entry, sound: str, evidence: "Evidence | None"
    ) -> dict[Entry, Cues]:
        """The phrase that the sound favours and the one that the profile does, as yet unscored."""
        near = process.extract(
            sound, self._listed, scorer=Levenshtein.normalized_distance, limit=_ALIGNED
        )
        indices = [index for _, _, index in near]
        probabilities = transcript.phones() if transcript.phones else None
        chosen = self._clearly_best(indices, probabilities) if probabilities else indices[:1]
        if evidence and (favoured := evidence.phrase()) is not None:
            chosen.append(favoured)
        own_ratio = evidence.likelihood_ratio(heard.spoken) if evidence else 0.0
        negations = self._sounds.negations(heard.text, sound)
        shortlist = {}
        for index in dict.fromkeys(chosen):
            entry, listed = self.entries[index], self._listed[index]
            if self._sounds.negations(entry.spoken, listed) != negations:
                continue
            profile = evidence.likelihood_ratio(entry.spoken) if evidence else 0.0
            cues = Cues(
                distance=Levenshtein.normalized_distance(sound, listed),
                other_ending=sound[-2:] != listed[-2:],
                confidence=transcript.confidence,
                log_length=math.log(len(listed)),
                log_excess=math.log(len(listed) / LONGEST_COMMAND),
                score_lead=_UNSCORED,
                profile=profile,
                profile_lead=profile - own_ratio,
            )
            if probabilities:
                phrase, own = self._listed_phones(index), self._phones(heard.spoken)
                cues = replace(cues, **leads(phrase, own, probabilities, evidence))
            shortlist[entry] = cues
        return shortlist

    def _clearly_best(self, indices: list[int], probabilities: Mapping[str, Samples]) -> list[int]:
        """The one that fits the phones best, or none if another command fits nearly as well."""
        fits = ctc_scores(list(map(self._listed_phones, indices)), probabilities).tolist()
        (best, first), *rest = sorted(zip(fits, indices, strict=True), reverse=True)
        rivals = [fit for fit, n in rest if self.entries[n].text != self.entries[first].text]
        return [] if rivals and best - rivals[0] < _CLEAR_LEAD else [first]

    def _phones(self, text: str) -> list[str]:
        return audible(self._sounds.reader.phones(text) if self._sounds.reader else [])

    def _listed_phones(self, index: int) -> list[str]:
        if index not in self._known_phones:
            self._known_phones[index] = self._phones(self.entries[index].spoken)
        return self._known_phones[index]


def scored(shortlist: dict[Entry, Cues], transcript: Transcript) -> dict[Entry, Cues]:
    """With the recogniser's own opinion of each phrase, if it can give one."""
    if not (shortlist and transcript.score):
        return shortlist
    # A rare spelling scores low however it was said, so its reading is scored too.
    spellings = (text for entry in shortlist for text in (entry.text, entry.spoken))
    texts = list(dict.fromkeys([transcript.text, *spellings]))
    scores = dict(zip(texts, transcript.score(texts), strict=True))
    own = scores[transcript.text]
    return {
        entry: replace(cues, score_lead=max(scores[entry.text], scores[entry.spoken]) - own)
        for entry, cues in shortlist.items()
    }
