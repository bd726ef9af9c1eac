"""The words that change what a command means: negation, direction, numbers, units and letters.

They often differ by a single sound, so they are compared as words and never by their distance.
"""

import re
from dataclasses import dataclass
from functools import cache

from kowairo.language.notation import canonical, quantities
from kowairo.language.numbers import in_words
from kowairo.language.pronunciation import pronouncer

_NEGATIONS = {
    "ja": r"naide|nakute|nakuQte|[ae]zuni|[tz]yadame|(?:nai|maseN|dame|una)(?:yo|ne|desu)*$",
    "en": r"\b(?:not|no|never|cannot|dont|without)\b|n['’]t\b",
    "de": r"\b(?:nicht|nie|kein\w*)\b",
    "es": r"\b(?:no|nunca)\b",
    "fr": r"\b(?:pas|jamais)\b",
    "ko": r"지 ?[마말않]|\b[안못]\b",
    "zh": r"[不别没勿]",
}
"""The Japanese pattern is for the sound, and the others are for the text."""

# Spaces part the sets of words that exclude each other, and slashes part the members of a set.
_OPPOSITES = {
    "ja": """
        上|あげ|アップ/下(?!さい)|さげ|おろ|降ろ|ダウン 右|みぎ/左|ひだり 前/後|うしろ|バック
        東/西/南/北 開|あけ/閉|しめ|とじ つけ|点|付け|着け/消|けし 入れ/切|出し オン/オフ 強/弱
        大き/小さ 速|早/遅 明る/暗 高く/低く 増/減 進/戻|下が 押/引 伸/縮 拡大/縮小 暖|温め/冷
        始|開始|再開|スタート/止|終|ストップ 行っ|行き|いって/来|きて 乗/降 午前/午後 有効/無効
        施錠|(?<!アン)ロック/解錠|解除|アンロック 手前/奥
    """,
    "en": """
        on/off up(?:wards?)?/down(?:wards?)? left(?:wards?)?/right(?:wards?)?
        forwards?|ahead|front/back(?:wards?)?|rear in(?:wards?)?/out(?:wards?)?
        north/south/east/west open/close|shut start|resume/stop|pause
        raise|higher|high|upper/lower|low increase/decrease|reduce
        first/second/third/fourth/fifth/sixth/seventh/eighth/ninth/tenth
        more/less faster|fast/slower|slow louder/quieter|softer brighter/dimmer|darker
        hot|warm/cold|cool warmer|hotter/colder|cooler push/pull next/previous am/pm enable/disable
        attach/detach accelerate/decelerate ascend/descend import/export include/exclude
        upload/download upstairs/downstairs inside/outside max(?:imum)?/min(?:imum)?
    """,
    "zh": "开/关 上/下 左/右 前/后 大/小 高/低 快/慢",
}
_TEENS = {10.0 + digit: 10.0 * digit for digit in range(3, 10)}
"""English thirteen and thirty are often written for each other, so the sound must decide there."""
_REVERSING = re.compile(r"\b(?:un|dis|de|in|non|anti|counter)-?(?=[a-z]{3})")
_LETTERS = {
    "ja": re.compile(r"(?<![A-Za-z])[A-Za-z](?![A-Za-z])"),
    "": re.compile(r"(?<![^\W\d]|['’])(?:[B-HJ-Zb-hj-z]|(?<=\w )A|(?<=\d)[Aa])(?![^\W\d]|['’])"),
}


@dataclass(frozen=True)
class Meaning:
    """The parts of a text that must not be mistaken."""

    negations: int
    quantities: list[tuple[float, str]]
    letters: list[str]
    directions: frozenset[tuple[int, int]]
    """For each word that has an opposite, the number of its set and its place in that."""
    words: frozenset[str]

    def contradicts(self, other: "Meaning") -> bool:
        """Whether the two name different things, however alike they sound."""
        ours, theirs = self.directions - other.directions, other.directions - self.directions
        return (
            self.negations != other.negations
            or self.counts_otherwise(other)
            or self.letters != other.letters
            or bool(ours and theirs)
            or _reverses(self.words - other.words, other.words - self.words)
        )

    def counts_otherwise(self, other: "Meaning") -> bool:
        """Whether both have a number in some place, and it or its unit is another."""
        ours = [one for one in self.quantities if not any(_agree(one, x) for x in other.quantities)]
        theirs = [x for x in other.quantities if not any(_agree(one, x) for one in self.quantities)]
        swapped = not (ours or theirs or all(map(_agree, self.quantities, other.quantities)))
        return bool(ours and theirs) or (swapped and len(self.quantities) == len(other.quantities))


def meaning(text: str, language: str) -> Meaning:
    """What `text` says about the things that must not be mistaken."""
    plain = canonical(text, language)
    lower = plain.lower()
    negated = pronouncer(language).of(text) if language == "ja" else lower
    # Ordinals are compared as words, and "3rd" is "third".
    named = re.sub(r"\b\d+(?:st|nd|rd|th)\b", lambda found: in_words(found[0], language), lower)
    return Meaning(
        len(re.findall(_NEGATIONS.get(language, "(?!)"), negated)),
        [
            (_TEENS.get(number, number) if language == "en" else number, unit)
            for number, unit in quantities(plain, language)
        ],
        [letter.upper() for letter in _LETTERS.get(language, _LETTERS[""]).findall(plain)],
        frozenset(place for place, pattern in _directions(language) if pattern.search(named)),
        frozenset(re.findall("[a-z-]+", lower)),
    )


def _agree(one: tuple[float, str], other: tuple[float, str]) -> bool:
    return one[0] == other[0] and (one[1] == other[1] or not (one[1] and other[1]))


def _reverses(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    """Whether two words differ only by a prefix, as increase and decrease do."""
    stems = [{_REVERSING.sub("", word) for word in words} for words in (ours, theirs)]
    return not stems[0].isdisjoint(stems[1])


@cache
def _directions(language: str) -> list[tuple[tuple[int, int], re.Pattern[str]]]:
    edge = r"\b" if language == "en" else ""
    return [
        ((kind, place), re.compile(f"{edge}(?:{member}){edge}"))
        for kind, members in enumerate(_OPPOSITES.get(language, "").split())
        for place, member in enumerate(members.split("/"))
    ]
