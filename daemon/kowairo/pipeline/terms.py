"""Spelling listed names and terms as listed, wherever a transcript has their sound."""

import re
import unicodedata
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from kowairo.interfaces import Entry
from kowairo.pipeline.sounds import Sounds

_MOST_WORDS = 12  # into which a recogniser may have broken one term
_DISTINCT = 5  # letters of sound; a shorter name sounds like too many ordinary words
_LETTERS_AN_ERROR = 8
_TITLE = re.compile("さん|さま|様|くん|君|ちゃん|氏|先生|[部課社係室]長")
_KANA = re.compile("[ぁ-ヶー]+")


class Terms:
    """A word list, for recognisers that do not know its words."""

    def __init__(self, entries: Sequence[Entry], sounds: Sounds) -> None:
        self._sounds = sounds
        self._by_text = {_plain(entry.text): entry for entry in reversed(entries)}
        self._by_sound = {sounds.of(entry.spoken): entry for entry in reversed(entries)}
        self._long = [sound for sound in self._by_sound if len(sound) >= _LETTERS_AN_ERROR]

    def respell(self, text: str) -> Entry:
        """`text` with the terms as listed, and with their readings in their place."""
        if not self._by_text:
            return Entry(text, text)
        words = self._sounds.words(text)
        spans = [
            (start, end)
            for start in range(len(words))
            for end in range(start + 1, min(start + _MOST_WORDS, len(words)) + 1)
            if all(re.search(r"\w", word) for word, _ in (words[start], words[end - 1]))
        ]
        found = [(*match, *span) for span in spans if (match := self._match(words, *span))]
        pieces: list[Entry | None] = [Entry(word, word) for word, _ in words]
        taken: set[int] = set()
        for _, entry, start, end in sorted(found, key=lambda hit: hit[0]):
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                pieces[start:end] = [entry] + [None] * (end - start - 1)
        kept = list(filter(None, pieces))
        return Entry("".join(one.text for one in kept), "".join(one.spoken for one in kept))

    def _match(
        self, words: list[tuple[str, str]], start: int, end: int
    ) -> tuple[tuple[int, int], Entry] | None:
        """The term that some words are, after its rank: exact before near, long before short."""
        written, reading = map("".join, zip(*words[start:end], strict=True))
        sound = self._sounds.of_reading(reading)
        if _plain(written) in self._by_text:
            return (0, -len(sound)), self._by_text[_plain(written)]
        if sound in self._by_sound:
            after = "".join(word for word, _ in words[end:])
            alone = start == 0 and not re.search(r"\w", after)
            if len(sound) >= _DISTINCT or alone or _TITLE.match(after):
                return (0, -len(sound)), self._by_sound[sound]
        # One real word that sounds much the same is another name: 浜田 is not 山田.
        elif self._sounds.japanese and (end - start > 1 or _KANA.fullmatch(written)):
            errors = len(sound) // _LETTERS_AN_ERROR
            near = errors and process.extractOne(
                sound, self._long, scorer=Levenshtein.distance, score_cutoff=errors
            )
            if near:
                return (near[1], -len(sound)), self._by_sound[near[0]]
        return None


def _plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
