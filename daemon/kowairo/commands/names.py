"""Spelling listed names and terms as listed, wherever a transcript has their sound."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from kowairo.commands.phone_scores import audible, ctc_scores
from kowairo.interfaces import Entry, Samples
from kowairo.language.pronunciation import Pronouncer, letters

_MOST_WORDS = 12  # into which a recogniser may have broken one term
_DISTINCT = 5  # letters of sound; a shorter name sounds like too many ordinary words
# The share of a term's sounds that may be misheard, if the phones then speak for the term.
_NEAR, _NEAR_BEFORE_TITLE = 0.35, 0.5
_MOST_DOUBTS = 8
_SLACK = 1.0  # in log probability: a listed term is likelier than what was written in its place
_TITLE = re.compile("さん|さま|様|くん|君|ちゃん|氏|先生|[部課社係室]長")

_Words = list[tuple[str, str]]


@dataclass(frozen=True)
class _Hit:
    """A run of the transcript's words that is a term, or at some `distance` may be one."""

    start: int
    end: int
    entry: Entry
    distance: float = 0


class NameSpeller:
    """A word list, for recognisers that do not know its words."""

    def __init__(self, entries: Sequence[Entry], sounds: Pronouncer) -> None:
        self._sounds = sounds
        self._by_text = {letters(entry.text): entry for entry in reversed(entries)}
        self._by_sound = {sounds.of(entry.spoken): entry for entry in reversed(entries)}
        self._distinct = [sound for sound in self._by_sound if len(sound) >= _DISTINCT]

    def respell(
        self, text: str, phones: Callable[[], Mapping[str, Samples]] | None = None
    ) -> Entry:
        """`text` with the terms as listed, and with their readings in their place.

        Given the utterance's phone probabilities, it also mends terms that were misheard.
        """
        if not self._by_text:
            return Entry(text, text)
        words = [part for word in self._sounds.words(text) for part in _untitled(*word)]
        found = sorted(self._hits(words, bool(phones)), key=lambda h: (h.distance, h.start - h.end))
        kept = _apart([hit for hit in found if not hit.distance])
        doubts = [hit for hit in found if hit in _apart([*kept, hit]) and hit.distance]
        if doubts and phones and (reader := self._sounds.reader):
            doubts = doubts[:_MOST_DOUBTS]
            versions = [kept, *([*kept, hit] for hit in doubts)]
            chains = [audible(reader.phones(_spelled(words, hits).spoken)) for hits in versions]
            plain, *fits = ctc_scores(chains, phones()).tolist()
            ranked = sorted(zip(fits, doubts, strict=True), key=lambda pair: -pair[0])
            kept = _apart(kept + [hit for fit, hit in ranked if fit > plain - _SLACK])
        return _spelled(words, kept)

    def _hits(self, words: _Words, near_too: bool) -> Iterator[_Hit]:
        proper = [index for index, (word, _) in enumerate(words) if letters(word)]
        for place, start in enumerate(proper):
            sound = ""
            for end in (last + 1 for last in proper[place : place + _MOST_WORDS]):
                written, reading = map("".join, zip(*words[start:end], strict=True))
                shorter, sound = sound, self._sounds.of_reading(reading)
                if sound == shorter and words[end - 1][0] == "を":
                    continue  # it sounds like the drawn-out end of a term, but is not part of it
                titled = _TITLE.match("".join(word for word, _ in words[end : end + 3]))
                if entry := self._by_text.get(letters(written)):
                    yield _Hit(start, end, entry)
                elif entry := self._by_sound.get(sound):
                    if len(sound) >= _DISTINCT or titled or (place, end - 1) == (0, proper[-1]):
                        yield _Hit(start, end, entry)
                elif near_too:
                    for near, distance, _ in process.extract(
                        sound,
                        self._distinct,
                        scorer=Levenshtein.normalized_distance,
                        score_cutoff=_NEAR_BEFORE_TITLE if titled else _NEAR,
                        limit=3,
                    ):
                        yield _Hit(start, end, self._by_sound[near], distance)


def _untitled(word: str, reading: str) -> _Words:
    """A name that the reader does not know can run into its title: みなず|きさん."""
    if len(word) > 2 and word.endswith("さん"):
        return [(word[:-2], reading[:-2]), (word[-2:], reading[-2:])]
    return [(word, reading)]


def _apart(hits: Sequence[_Hit]) -> list[_Hit]:
    """Those that overlap none of the hits kept before them."""
    kept: list[_Hit] = []
    for hit in hits:
        if all(hit.end <= other.start or other.end <= hit.start for other in kept):
            kept.append(hit)
    return kept


def _spelled(words: _Words, hits: Sequence[_Hit]) -> Entry:
    pieces = [Entry(word, word) for word, _ in words]
    for hit in sorted(hits, key=lambda hit: -hit.start):
        pieces[hit.start : hit.end] = [hit.entry]
    return Entry("".join(one.text for one in pieces), "".join(one.spoken for one in pieces))
