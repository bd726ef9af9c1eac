"""The listed keywords: how they may be written, and where a transcript has their sound."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from kowairo.commands.keyword_hearing import Sighting, WindowTranscript
from kowairo.interfaces import Entry
from kowairo.language.pronunciation import TO_KATAKANA, pronouncer
from kowairo.language.scripts import UNSPACED, written_language

_TO_HIRAGANA = {katakana: hiragana for hiragana, katakana in TO_KATAKANA.items()}
_SHORTEST_PART = 5
"""Without spaces, a keyword of fewer sounds counts only as whole words of the transcript."""
_SOUND_S = 0.075  # A sound takes this long in slow speech.
_DRAWL_S = 0.25  # The last sound of a word may be drawn out by this much.


class KeywordList:
    """Keywords in any of `languages`, each known by its text as it is listed."""

    def __init__(self, entries: Sequence[Entry], languages: Sequence[str]) -> None:
        self.language: dict[str, str] = {}
        self.length: dict[str, int] = {}
        """How many sounds each keyword has: phones in Japanese, and otherwise letters."""
        self.spellings: dict[str, dict[str, str]] = {}
        """For each language, the ways in which a recogniser may write the keywords."""
        self._by_sound: dict[str, dict[str, str]] = {}
        self._sounds: dict[str, set[tuple[str, str]]] = {}
        for entry in entries:
            language = self.language[entry.text] = written_language(entry.text, languages)
            # A reading in another script, as in "Alexa,アレクサ", is for another language.
            own = written_language(entry.spoken, languages) == language
            self.length[entry.text] = self._add(
                entry.text, entry.spoken if own else entry.text, language
            )
        for entry in entries:
            # In Japanese speech, a name such as Alexa is written in katakana.
            foreign = "ja" in languages and self.language[entry.text] != "ja"
            if foreign and len(pronouncer("ja").of(entry.spoken)) >= _SHORTEST_PART:
                self._add(entry.text, entry.spoken, "ja")

    def _add(self, keyword: str, spoken: str, language: str) -> int:
        """Listen for `keyword` in `language`, and give the number of its sounds there."""
        sound = pronouncer(language).of(spoken)
        self._by_sound.setdefault(language, {}).setdefault(sound, keyword)
        self._sounds.setdefault(keyword, set()).add((language, sound))
        spellings = self.spellings.setdefault(language, {})
        if language not in UNSPACED or len(sound) >= _SHORTEST_PART:
            for spelling in spellings_of(keyword, spoken, language):
                spellings.setdefault(spelling, keyword)
        return len(sound)

    def alike(self, keyword: str, other: str) -> bool:
        """Whether two keywords sound the same in some language, as "stop" and ストップ do."""
        return bool(self._sounds[keyword] & self._sounds[other])

    def longest_s(self, keyword: str) -> float:
        """How long the keyword takes if it is said slowly."""
        return _DRAWL_S + _SOUND_S * self.length[keyword]

    def in_text(self, hearing: WindowTranscript) -> Iterator[Sighting]:
        """Each run of whole words in the transcript that sounds like a keyword.

        English "stop" counts as the keyword ストップ too, unless "stop" is a keyword itself.
        """
        own = list(self._sounding(hearing, hearing.language))
        yield from own
        for language in self._by_sound.keys() - {hearing.language}:
            others = self._sounding(hearing, language)
            yield from (s for s in others if all(s.start_s != known.start_s for known in own))

    def _sounding(self, hearing: WindowTranscript, language: str) -> Iterator[Sighting]:
        """The keywords that the transcript has if it is read in `language`."""
        keywords = self._by_sound.get(language)
        if not keywords:
            return
        sounds = pronouncer(language)
        words = sounds.words(hearing.text)
        edges = [0, *accumulate(len(word) for word, _ in words)]
        spoken = [n for n, (_, reading) in enumerate(words) if sounds.of_reading(reading)]
        longest = max(map(len, keywords))
        for place, first in enumerate(spoken):
            for last in spoken[place:]:
                sound = sounds.of_reading("".join(r for _, r in words[first : last + 1]))
                if len(sound) > longest:
                    break
                keyword = keywords.get(sound)
                # English that the Japanese reader reads alike, as "stoop", is another word.
                if not keyword or language not in (hearing.language, self.language[keyword]):
                    continue
                # A short sound arises by chance where words meet, as はい does in 私はいます.
                if len(sound) >= _SHORTEST_PART or last - first < len(sounds.words(keyword)):
                    yield _sighting(keyword, hearing, edges[first], edges[last + 1])


def _sighting(keyword: str, hearing: WindowTranscript, start: int, end: int) -> Sighting:
    """Homophones share their probability, so only the least likely character counts."""
    times = hearing.times
    return Sighting(
        keyword, min(hearing.scores[start:end]), times[start], times[end - 1], times[end]
    )


def spellings_of(keyword: str, spoken: str, language: str) -> list[str]:
    """The ways to write a keyword, with the space before it if the language has spaces."""
    text = keyword.strip("!?.,。、！？ ")
    if language not in UNSPACED:
        forms = [text, text.lower(), text.capitalize(), text.title(), text.upper()]
        return [f" {form}" for form in (*forms, text.title().replace(" ", ""), spoken)]
    reader = pronouncer(language).reader
    reading = reader.reading(spoken) if reader else spoken
    return [text, reading, reading.translate(_TO_HIRAGANA)]
