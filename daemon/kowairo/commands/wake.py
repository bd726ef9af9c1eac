"""Hearing the robot's name at the beginning or the end of an utterance."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress

from rapidfuzz.distance import Levenshtein

from kowairo.commands.phone_scores import heard_phones
from kowairo.errors import KowairoError
from kowairo.interfaces import Decoder
from kowairo.language.pronunciation import consonants, letters, pronouncer
from kowairo.language.wordings import Wording, Wordings

_MOST_WORDS = 6
_NEAR = 0.5
"""The share of the name's sounds that may be misheard, if the recogniser agrees."""
_NEAR_BESIDE_COMMAND = 0.35
"""The share that may be misheard if the rest of the utterance is a command."""
_SLACK = 4.0
"""How far the name may lag behind what was written in its place, in log probability."""
_PHONES_SLACK = 3.0
"""The same by the Japanese phones, which tell a misheard name from 加藤 for サトー."""
_GAP = " 　、。,.!?！？…"
_TITLE = re.compile("さん|くん|君|ちゃん|さま|様")
_HEPBURN = {"si": "shi", "ti": "chi", "tu": "tsu", "hu": "fu", "zi": "ji", "sy": "sh", "ty": "ch"}


@dataclass(frozen=True)
class _Call:
    """A place where the name may stand."""

    distance: float
    rest: Wording
    mended: str
    """The whole text with the name as the user spells it."""


class WakeName:
    """The name, and after commas any other ways to say it."""

    def __init__(self, setting: str) -> None:
        self._names = [name.strip() for name in re.split("[,、，;]", setting) if letters(name)]
        if not self._names:
            raise KowairoError(f"--wake {setting!r} cannot be pronounced; give the robot's name")

    def strip(
        self, text: str, language: str, is_command: Callable[[str], bool], decoder: Decoder | None
    ) -> Wording | None:
        """`text` with the name among its trimmings, or None if the name was not said."""
        calls = sorted(self._calls(text, language), key=lambda call: call.distance)
        read = not all(map(str.isascii, self._names))  # A Latin name's phones are only a guess.
        if read and calls and calls[0].distance and (phones := heard_phones(decoder, language)):
            texts = text, *(call.mended for call in calls)
            own, *fits = phones.fits(list(map(pronouncer(language).of, texts)))
            calls = list(compress(calls, (fit > own - _PHONES_SLACK for fit in fits)))
        for call in calls:
            near = call.distance <= _NEAR_BESIDE_COMMAND
            if not call.distance or (near and is_command(call.rest.core)):
                return call.rest
        if decoder and not calls and is_command(text):
            # Whisper may leave out a name that stands apart before a sentence.
            name, comma = _in_language(self._names[0], language), "、" if language == "ja" else ", "
            calls = [_Call(1.0, Wording("", text, ""), name + comma + text)]
        if calls and decoder:
            own, *scores = decoder.score([text, *(call.mended for call in calls[:3])], language)
            if max(scores) > own - _SLACK:
                return calls[scores.index(max(scores))].rest
        return None

    def _calls(self, text: str, language: str) -> Iterator[_Call]:
        sounds = pronouncer(language)
        names = [_in_language(name, language) for name in self._names]
        for before, heard, after, leading in _edges(text, language):
            sound = sounds.of(heard)
            title = found[0] if (found := _TITLE.match(after)) else ""
            if leading:
                core = after.removeprefix(title).lstrip(_GAP)
                rest = Wording(text[: len(text) - len(core)], core, "")
            else:
                core = before.rstrip(_GAP)
                rest = Wording("", core, text[len(core) :])
            for name in names:
                distance = Levenshtein.normalized_distance(sound, sounds.of(name))
                # English spells one sound in many ways, but its vowels most of all.
                if not sounds.japanese and consonants(sound) == consonants(sounds.of(name)):
                    distance *= 0.7
                if distance <= _NEAR:
                    yield _Call(distance, rest, before + name + after)


def _edges(text: str, language: str) -> Iterator[tuple[str, str, str, bool]]:
    """Runs of words at either end, behind any fillers: the text before, in and after each."""
    wordings = Wordings(language).of(text)
    starts = {len(wording.before) for wording in wordings}
    ends = {len(text.removesuffix(wording.after).rstrip(_GAP)) for wording in wordings}
    ends |= {end - len(m[0]) for end in ends for m in _TITLE.finditer(text) if m.end() == end}
    spans, position = [], 0
    for word, _ in pronouncer(language).words(text):
        if letters(word):
            spans.append((position, position + len(word)))
        position += len(word)
    for first, (start, _) in enumerate(spans):
        for _, end in spans[first : first + _MOST_WORDS]:
            if start in starts or end in ends:
                yield text[:start], text[start:end], text[end:], start in starts


def _in_language(name: str, language: str) -> str:
    """The name as a recogniser of `language` may write it."""
    if language == "ja":
        return name if not name.isascii() else pronouncer("ja").reading(name)
    if re.search("[ぁ-ヶ]", name):
        roman = re.sub(r"Q|(?<=([aiueo]))\1", "", pronouncer("ja").of(name)).lower()
        return re.sub("|".join(_HEPBURN), lambda found: _HEPBURN[found[0]], roman).capitalize()
    return name
