"""Deciding which listed phrase was said, if any."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from kowairo.interfaces import Entry, Transcript
from kowairo.pipeline.alignment import chain, support
from kowairo.pipeline.odds import MOST_SCORE_LEAD, Signs, odds
from kowairo.pipeline.sounds import Sounds, letters

if TYPE_CHECKING:
    from kowairo.hmm.spotter import Evidence

_ALIGNED = 100  # of the phrases nearest by sound, against the phone probabilities
_CLEAR_LEAD = 3.0  # of the phrase that fits them best, over the next
_UNSCORED = -5.0  # the lead assumed for a recogniser that cannot score: that of a usual command


class Phrases:
    """A phrase list. A transcript that sounds the same as a phrase is that phrase.

    Otherwise the phrase that each kind of evidence favours is weighed against the transcript.
    """

    def __init__(self, entries: Sequence[Entry], sounds: Sounds) -> None:
        self.entries, self._sounds = entries, sounds
        self._listed = [sounds.of(entry.spoken) for entry in entries]
        self._exact = dict(zip(self._listed[::-1], entries[::-1], strict=True))
        self._spelled = {letters(entry.text): entry for entry in entries[::-1]}
        self._longest = max(map(len, self._listed), default=0)
        self._chains: dict[int, list[str]] = {}

    def match(
        self, transcript: Transcript, heard: Entry, evidence: "Evidence | None"
    ) -> Entry | None:
        """`heard` is the transcript with listed words respelled. `evidence` is the profile's."""
        if not self.entries or not (sound := self._sounds.of(heard.spoken)):
            return None
        if exact := self._exact.get(sound) or self._spelled.get(letters(heard.text)):
            return exact
        if not (transcript.score or evidence) or len(sound) > 2 * self._longest + 8:
            return None

        def chances(signs: Signs) -> float:
            return odds(signs, transcript.phones is not None, evidence is not None)

        shortlist = self._shortlist(transcript, heard, sound, evidence)
        if transcript.score:
            # Scoring is the costly part, so it is left out where no score could be enough.
            hopeful = [
                index
                for index, signs in shortlist.items()
                if chances(replace(signs, score_lead=MOST_SCORE_LEAD)) > 0
            ]
            if not hopeful:
                return None
            # A rare spelling scores low however it was said, so its reading is scored too.
            spellings = {n: (self.entries[n].text, self.entries[n].spoken) for n in hopeful}
            texts = list(dict.fromkeys([transcript.text, *sum(spellings.values(), ())]))
            scores = dict(zip(texts, transcript.score(texts), strict=True))
            leads = {text: score - scores[transcript.text] for text, score in scores.items()}
            shortlist = {
                index: replace(shortlist[index], score_lead=max(leads[text] for text in pair))
                for index, pair in spellings.items()
            }
        best = max(shortlist, key=lambda index: chances(shortlist[index]), default=None)
        return self.entries[best] if best is not None and chances(shortlist[best]) > 0 else None

    def _shortlist(
        self, transcript: Transcript, heard: Entry, sound: str, evidence: "Evidence | None"
    ) -> dict[int, Signs]:
        near = process.extract(
            sound, self._listed, scorer=Levenshtein.normalized_distance, limit=_ALIGNED
        )
        indices = [index for _, _, index in near]
        favoured = evidence.phrase() if evidence else None
        chosen, fits, own_fit = {indices[0]}, {}, 0.0
        if transcript.phones:
            indices += [favoured] if favoured is not None else []
            chains = [self._chain(heard.spoken), *map(self._listed_chain, indices)]
            own_fit, *others = np.maximum(support(chains, transcript.phones()), -1e4).tolist()
            fits = dict(zip(indices, others, strict=True))
            first, *rest = sorted(fits, key=fits.__getitem__, reverse=True)
            rivals = [n for n in rest if self.entries[n].text != self.entries[first].text]
            clear = not rivals or fits[first] - fits[rivals[0]] > _CLEAR_LEAD
            chosen = {first} if clear else set()
        own_support = evidence.support(heard.spoken) if evidence else 0.0
        negations = self._sounds.negations(heard.text, sound)
        shortlist = {}
        for index in chosen if favoured is None else chosen | {favoured}:
            spoken, listed = self.entries[index].spoken, self._listed[index]
            if self._sounds.negations(spoken, listed) == negations:
                profile = evidence.support(spoken) if evidence else 0.0
                shortlist[index] = Signs(
                    distance=Levenshtein.normalized_distance(sound, listed),
                    other_ending=sound[-2:] != listed[-2:],
                    confidence=transcript.confidence,
                    log_length=math.log(len(listed)),
                    score_lead=_UNSCORED,
                    phones=fits.get(index, 0),
                    phones_lead=fits.get(index, 0) - own_fit,
                    profile=profile,
                    profile_lead=profile - own_support,
                )
        return shortlist

    def _chain(self, text: str) -> list[str]:
        return chain(self._sounds.reader.phones(text) if self._sounds.reader else [])

    def _listed_chain(self, index: int) -> list[str]:
        if index not in self._chains:
            self._chains[index] = self._chain(self.entries[index].spoken)
        return self._chains[index]
