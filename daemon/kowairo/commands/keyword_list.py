"""The listed keywords: how they may be written, and where a transcript has their sound."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from kowairo.interfaces import Entry
from kowairo.language.pronunciation import TO_KATAKANA, pronouncer
from kowairo.language.scripts import UNSPACED, written_language

_TO_HIRAGANA = {katakana: hiragana for hiragana, katakana in TO_KATAKANA.items()}
_SHORTEST_PART = 5
"""Without spaces, a keyword of fewer sounds counts only as whole words of the transcript."""
_SOUND_S = 0.075  # A sound takes this long in slow speech.
_DRAWL_S = 0.25  # The last sound of a word may be drawn out by this much.


@dataclass(frozen=True)
class KeywordForm:
    """A keyword as it is said in one language."""

    keyword: str
    """The keyword as it is listed."""
    language: str
    spoken: str
    sound: str
    """Its phones in Japanese, and otherwise its letters."""
    spellings: tuple[str, ...]
    """The ways in which a recogniser may write it, the likeliest first."""

    @property
    def longest_s(self) -> float:
        """How long it takes if it is said slowly."""
        return _DRAWL_S + _SOUND_S * len(self.sound)

    @property
    def distinct(self) -> bool:
        """Whether its spelling is a sign of it even inside a longer run of letters."""
        return self.language not in UNSPACED or len(self.sound) >= _SHORTEST_PART


def keyword_forms(entries: Sequence[Entry], languages: Sequence[str]) -> list[KeywordForm]:
    """Each keyword in its own language, and foreign ones also as Japanese speakers say them."""
    own, borrowed = [], []
    for entry in entries:
        language = written_language(entry.text, languages)
        # A reading in another script, as in "Alexa,アレクサ", is for another language.
        same = written_language(entry.spoken, languages) == language
        own.append(_form(entry.text, entry.spoken if same else entry.text, language))
        if "ja" in languages and language != "ja":
            borrowed.append(_form(entry.text, entry.spoken, "ja"))
    # Of forms that sound alike the first is kept, so a listed ストップ is not reported as "stop".
    forms: dict[tuple[str, str], KeywordForm] = {}
    for form in (*own, *(form for form in borrowed if form.distinct)):
        forms.setdefault((form.language, form.sound), form)
    return list(forms.values())


def _form(keyword: str, spoken: str, language: str) -> KeywordForm:
    # A recogniser writes neither full-width Latin letters nor half-width kana.
    text, spoken = (unicodedata.normalize("NFKC", one) for one in (keyword, spoken))
    sounds, text = pronouncer(language), text.strip("!?.,。、 ")
    if language in UNSPACED:
        reading = sounds.reader.reading(spoken) if sounds.reader else spoken
        spellings = [reading if text.isascii() else text, reading, reading.translate(_TO_HIRAGANA)]
        spellings.append(text)
    else:
        cases = [text[:1].upper() + text[1:], text, text.lower(), text.title(), text.upper()]
        spellings = [f" {case}" for case in (*cases, text.title().replace(" ", ""), spoken)]
    return KeywordForm(keyword, language, spoken, sounds.of(spoken), (*dict.fromkeys(spellings),))


def sounding(
    text: str, language: str, forms: Sequence[KeywordForm]
) -> Iterator[tuple[KeywordForm, slice]]:
    """Each run of whole words in `text` that sounds like one of the `forms` of `language`."""
    by_sound = {form.sound: form for form in forms if form.language == language}
    sounds, longest = pronouncer(language), max(map(len, by_sound), default=0)
    words = sounds.words(text) if by_sound else []
    edges = [0, *accumulate(len(word) for word, _ in words)]
    spoken = [n for n, (_, reading) in enumerate(words) if sounds.of_reading(reading)]
    for place, first in enumerate(spoken):
        for last in spoken[place:]:
            sound = sounds.of_reading("".join(reading for _, reading in words[first : last + 1]))
            if len(sound) > longest:
                break
            form = by_sound.get(sound)
            # A short sound arises by chance where words meet, as はい does in 私はいます.
            if form and (
                len(sound) >= _SHORTEST_PART or last - first < len(sounds.words(form.keyword))
            ):
                yield form, slice(edges[first], edges[last + 1])
                break
