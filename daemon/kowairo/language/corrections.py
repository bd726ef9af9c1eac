"""Self-corrections, as in 3階、いや5階に行って, and how they differ from narration."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from kowairo.language.completeness import Ending, ending_of
from kowairo.language.completeness_japanese import morphemes
from kowairo.language.notation import canonical, folded
from kowairo.language.numbers import NUMBER
from kowairo.language.trimmings import GAP
from kowairo.language.wordings import Wordings

_INSTEAD = "じゃなくて?|ではなくて?"
_MARKERS = {
    "ja": r"(?<![がはも])(?:、あっ?、?)?(?:(?:いや|(?<!い)いえ)(?=[^ぁ-ゖ])|やっぱり?"
    r"|(?:違う|ちがう|間違えた|まちがえた)+(?=[\W\d]))"
    f"|{_INSTEAD}|(?<=、)(?:じゃない|ごめん(?:なさい)?)、",
    "en": r"\b(?:(?<![\w'’] )(?:(?:oh|uh|um|wait|no|i['’]m) )*(?:no,|sorry,|actually|scratch that)"
    "|no wait|(?<!what )i meant?|or rather)",
}
"""Within a clause these are plain words, as in "she said no" and 色が違う."""
_LEADS_ON = re.compile(r"(?:\b(?:not|never|cannot|dont|said|says?)|n['’]t)$", re.IGNORECASE)
"""What follows these words is negated or quoted, as in "don't, I mean, stop"."""
_AFTER_A_REFUSAL = re.compile("thank|ye[sa]|ok|right|ありがと|はい|うん", re.IGNORECASE)
"""After a bare no these replace nothing, as in "no, thank you"."""
_SUBJECTS = ("i", "you", "he", "she", "it", "we", "they")
_MOST_LETTERS = 400
"""A longer text is more than two commands, and is not searched."""


@dataclass(frozen=True)
class Correction:
    """A text on both sides of the words that may correct it."""

    retracted: str
    marker: str
    replacement: str
    language: str

    def takes_back(self, begins_a_command: Callable[[str], bool]) -> bool:
        """Whether the first part was a try at a command, and not a story or a condition."""
        first, language = self.retracted, self.language
        if _LEADS_ON.search(first):
            return False
        core = Wordings(language).of(first)[-1].core
        if not core:
            # Without a pause, "actually left" is the end of a story.
            adverb = self.marker.lower().endswith("actually ")
            return not (adverb or _AFTER_A_REFUSAL.match(self.replacement))
        if re.search(_INSTEAD, self.marker):
            return begins_a_command(first) or not _has_a_subject(core)
        if language == "ja" and _sets_the_scene(core):
            return False
        if begins_a_command(first) or self._shape(self.replacement).startswith(self._shape(core)):
            return True
        if language == "ja":
            # やっぱり also joins the clauses of a story: 疲れて、やっぱり帰って.
            return ending_of(core, language) is Ending.REQUEST and "やっぱ" not in self.marker
        # The last word may be the slip, as in "go to the cellar, I mean, go to the lobby".
        head = core.rpartition(" ")[0]
        return head.lower() not in _SUBJECTS and begins_a_command(head)

    def _shape(self, text: str) -> str:
        """`text` with all its numbers alike, so that 13階 begins 5階に行って."""
        return NUMBER.sub("0", folded(canonical(text, self.language)))


def correction(text: str, language: str) -> Correction | None:
    """`text` parted at its last words of correction, if it has any."""
    marker = _MARKERS.get(language, "(?!)")
    pattern = re.compile(f"{GAP}*(?:(?:{marker}){GAP}*)+", re.IGNORECASE)
    if len(text) > _MOST_LETTERS or not (runs := list(pattern.finditer(text))):
        return None
    last = runs[-1]
    return Correction(text[: last.start()], last[0], text[last.end() :], language)


def _has_a_subject(text: str) -> bool:
    """Whether Japanese `text` tells of something, as 昨日飲んだのは紅茶 does."""
    return any(word in ("が", "は") and part == "助詞" for word, part, _, _ in _words(text))


def _sets_the_scene(text: str) -> bool:
    """Whether Japanese `text` ends in a subject or a time, which belongs to what follows."""
    last = _words(text)[-1:]
    return any(kind == "副詞可能" or word in ("が", "は", "も", "私") for word, _, kind, _ in last)


def _words(text: str) -> list[tuple[str, str, str, str]]:
    return [word for word in morphemes(text) if word[1] != "記号" and word[2] != "終助詞"]
