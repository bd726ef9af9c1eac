"""Spelling listed names and terms as listed, wherever a transcript has their sound.

Many names sound like ordinary words, as 近藤 does like 今度. So a word is respelled only if
something says that it is a name: a title after it, its part of speech, its script or its length.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from kowairo.interfaces import Entry
from kowairo.language.pronunciation import Pronouncer, letters

_MOST_WORDS = 12
"""A recogniser may have broken one term into this many words."""
_DISTINCT = 5
"""A name with fewer sounds than this needs a title after it."""
_UNMISTAKABLE = 10
"""Ordinary words seldom add up to a term with this many sounds."""
_NEAR = 0.5
"""The share of a name's sounds that may be misheard before a title, if the recogniser agrees."""
_MOST_DOUBTS = 4
_SLACK = 1.0
"""A listed name is likelier than what was written in its place by this much, in log probability."""
_TITLES = ("さん", "さま", "様", "くん", "ちゃん")
_POSTS = ("君", "氏", "先生", "部長", "課長", "社長", "係長", "室長")
"""These are titles too, but they also follow other words, as in 今度先生に."""

_Words = list[tuple[str, str]]
Scorer = Callable[[Sequence[str]], Sequence[float]]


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
        self._by_sound = {
            sounds.of_reading(sounds.reading(entry.spoken, quickly=True), final=False): entry
            for entry in reversed(entries)
        }
        self._distinct = [sound for sound in self._by_sound if len(sound) >= _DISTINCT]
        self._with_readings = {letters(e.text)[:2] for e in entries if e.spoken != e.text}

    def spoken(self, text: str) -> str:
        """An entry of another list, with the user's readings in place of the listed words."""
        plain = letters(text) if self._with_readings else ""
        starts = {plain[n : n + size] for n in range(len(plain)) for size in (1, 2)}
        if starts.isdisjoint(self._with_readings):
            return text
        words = self._words(text)
        runs = ((s, e, self._by_text.get(letters(w))) for s, e, w, _ in self._runs(words))
        return _spelled(words, _apart([_Hit(s, e, entry) for s, e, entry in runs if entry])).spoken

    def respell(self, text: str, score: Scorer | None = None) -> Entry:
        """`text` with the terms as listed, and with their readings in their place.

        Given the recogniser's `score` for texts, it also mends names that were misheard.
        """
        if not self._by_text:
            return Entry(text, text)
        words = self._words(text)
        found = list(self._hits(words, self._classes(text), near_too=bool(score)))
        kept = _apart([hit for hit in found if not hit.distance])
        doubts = [hit for hit in found if hit.distance and all(_clear(hit, k) for k in kept)]
        if doubts and score:
            doubts = sorted(doubts, key=lambda hit: hit.distance)[:_MOST_DOUBTS]
            # Both names are scored in kana, so that neither gains by a familiar spelling.
            own = [Entry("", "".join(kana for _, kana in words[h.start : h.end])) for h in doubts]
            competitors = [_Hit(hit.start, hit.end, e) for hit, e in zip(doubts, own, strict=True)]
            scores = score([_spelled(words, [hit]).spoken for hit in (*doubts, *competitors)])
            best = max(range(len(doubts)), key=scores.__getitem__)
            if scores[best] > max(scores[len(doubts) :]) - _SLACK:
                kept.append(doubts[best])
        return _spelled(words, kept)

    def _words(self, text: str) -> _Words:
        return [part for word in self._sounds.words(text) for part in _untitled(*word)]

    def _classes(self, text: str) -> dict[str, str]:
        """The subclass of each noun, if the reader knows parts of speech."""
        analyse = getattr(self._sounds.reader, "morphemes", None)
        morphemes = analyse(text) if analyse else []
        return {letters(word): kind for word, part, kind, _ in morphemes if part == "名詞"}

    def _runs(self, words: _Words) -> Iterator[tuple[int, int, str, str]]:
        """Each short run of words: its start and end, its text and its reading."""
        proper = [index for index, (word, _) in enumerate(words) if letters(word)]
        for place, start in enumerate(proper):
            for last in proper[place : place + _MOST_WORDS]:
                written, reading = map("".join, zip(*words[start : last + 1], strict=True))
                yield start, last + 1, written, reading

    def _hits(self, words: _Words, classes: dict[str, str], near_too: bool) -> Iterator[_Hit]:
        for start, end, written, reading in self._runs(words):
            if words[end - 1][0] == "を":
                continue  # It sounds like the drawn-out end of a term, but is no part of it.
            following = words[end][0] if end < len(words) else ""
            sound = self._sounds.of_reading(reading, final=False)
            if entry := self._by_text.get(letters(written)):
                if self._sounds.japanese or not _only_capitalised(written, entry.text):
                    yield _Hit(start, end, entry)
            elif following in _TITLES and (entry := self._drawn_out(sound)):
                yield _Hit(start, end, entry)
            elif entry := self._by_sound.get(sound):
                kinds = [classes.get(letters(word)) for word, _ in words[start:end]]
                if self._is_name(written, len(sound), kinds, following, entry):
                    yield _Hit(start, end, entry)
            elif near_too and following in _TITLES and not written.startswith(("お", "ご")):
                for near, distance, _ in process.extract(
                    sound,
                    self._distinct,
                    scorer=Levenshtein.normalized_distance,
                    score_cutoff=_NEAR,
                    limit=2,
                ):
                    yield _Hit(start, end, self._by_sound[near], distance)

    def _drawn_out(self, sound: str) -> Entry | None:
        """The term with this sound, however long its last vowel is."""
        ways = (sound, sound + sound[-1:], re.sub(r"(.)\1$", r"\1", sound))
        return next(filter(None, map(self._by_sound.get, ways)), None)

    def _is_name(
        self, written: str, length: int, kinds: list[str | None], following: str, entry: Entry
    ) -> bool:
        if not self._sounds.japanese:
            return length >= _DISTINCT
        if following in _POSTS and kinds[-1] not in (None, "副詞可能"):
            return True
        common_noun = len(kinds) == 1 and kinds != ["固有名詞"]
        if re.fullmatch("[ァ-ヶー・ ]+", written) and length >= _DISTINCT:
            return not (common_noun and re.search("[一-鿿]", entry.text))
        if kinds == ["固有名詞"]:
            return length >= _DISTINCT
        return length >= _UNMISTAKABLE and not common_noun


def _only_capitalised(written: str, term: str) -> bool:
    """Whether `written` may be the ordinary word that a name comes from, as will is for Will."""
    plain = written != term and written in (term.lower(), term.title())  # It may begin a sentence.
    return plain and (term.istitle() or len(term) <= 3)


def _untitled(word: str, reading: str) -> _Words:
    """A name that the reader does not know can run into its title: みなず|きさん."""
    if len(word) > 2 and word.endswith("さん") and not re.match("お|たく|みな|皆", word):
        return [(word[:-2], reading[:-2]), (word[-2:], reading[-2:])]
    return [(word, reading)]


def _clear(one: _Hit, other: _Hit) -> bool:
    return one.end <= other.start or other.end <= one.start


def _apart(hits: Sequence[_Hit]) -> list[_Hit]:
    """The longest hits that do not overlap."""
    kept: list[_Hit] = []
    for hit in sorted(hits, key=lambda hit: hit.start - hit.end):
        if all(_clear(hit, other) for other in kept):
            kept.append(hit)
    return kept


def _spelled(words: _Words, hits: Sequence[_Hit]) -> Entry:
    pieces = [Entry(word, word) for word, _ in words]
    for hit in sorted(hits, key=lambda hit: -hit.start):
        pieces[hit.start : hit.end] = [hit.entry]
    return Entry("".join(one.text for one in pieces), "".join(one.spoken for one in pieces))
