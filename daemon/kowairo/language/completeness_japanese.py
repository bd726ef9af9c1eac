"""How a Japanese text ends, judged by the part of speech and the form of its last morpheme."""

import re
import unicodedata
from functools import cache
from typing import Protocol, runtime_checkable

from kowairo.interfaces import load_plugin
from kowairo.language.completeness import Ending
from kowairo.language.pronunciation import letters

_LONGEST_REQUEST = 14
"""The most letters in a clause in て that may be a request. Longer ones are mostly narration."""
_LONGEST_ANSWER = 10
"""The most letters in a noun phrase that may be a whole answer."""
_LONGEST_WORD = 4
"""The most letters in a verb or adjective that may be a whole answer."""
_LONGEST_REPLY = 3
"""The most words in a reply that ends in an interjection."""
_CONTEXT = 40
"""How many of a text's last characters are analysed."""

_FILLERS = (
    r"あの[ーうぉ]*|その[ーうぉ]+|え[ーえぇっ]+と[ーぉ]*|(?<!へ)えー+|うーん+と?|んー+と?"
    r"|(?<!そう)なんか|(?:なん|何)[てと](?:いう|言う)か"
)
_INTERJECTED = r"(?:(?:です)?ね|さ)[えぇあぁー]*"
"""ね, さ and ですね end a sentence, and they also follow a phrase in the middle of one."""
_FILLER = re.compile(rf"(?:{_FILLERS})(?:{_INTERJECTED})?$")
_OPENER = re.compile(
    rf"(?:{_FILLERS}|あ|ちょっと)*"
    rf"(?:す[みい]ません|(?:ね[えぇー])+|ちょっと|ん|[さま][あぁー]|実は|じゃあ|っ?ていうか|あと{_INTERJECTED})"
)
_GREETING = re.compile(
    r"(?:こんにち[はわ]|こんばん[はわ]|ありがとう|お願い|ちょうだい|なさい|よろしく"
    r"|(?:じゃあ?|では|また|あとで|後で)ね[えぇー]*)$"
)
_EXCLAMATION = re.compile(
    r"(?:もう|いや|え|あ)?(?:なんで|どうして|なぜ|何|なに|本当に?|ほんとに?|まさか|うそ|嘘|だめ|ダメ|駄目"
    r"|いや|嫌|最高|最悪|大丈夫|了解|もちろん|どうぞ|どうも|そう|早く|ストップ|オッケー|ok)[ーっ]*"
)
_QUESTION = re.compile(r"(?:どこ|だれ|誰|いつ|いくら|どれ|どっち|何時|なに|何|どう|なぜ|どうして)$")
_ELLIPSIS = re.compile(r"(?:なきゃ|なくちゃ|かも)$")
"""In speech, these end a sentence without their いけない or しれない."""
_WHOLE_ADVERB = re.compile(
    r"(?:もっと|もう少し)?(?:もっと|もう少し|もう一度|ゆっくり|まっすぐ|真っ直ぐ|まだ|たぶん|多分|全然)"
)
"""Alone, these are a request or an answer."""
_COMPOUND_PARTICLE = re.compile(r"(?:として|によって|について|において|に対して|にとって)$")
_POLITE = {"です", "ます", "ませ", "まし", "でし", "ましょ", "でしょ"}
_POLITE_ENDINGS = ("ございます", "ございました", "でしょ", "ましょ", "ください")
_CLAUSE_NOUNS = {"場合", "とき", "時", "際", "ため", "為", "限り", "後", "あと", "以上"}
"""These nouns end a subordinate clause, as "when" or "because" begins one in English."""
_INFLECTED = {"動詞", "形容詞", "助動詞"}


@runtime_checkable
class MorphemeReader(Protocol):
    """A reader that knows the grammar of its words."""

    def morphemes(self, text: str) -> list[tuple[str, str, str, str]]:
        """Each word with its part of speech, the subclass of that and its form, as in IPAdic."""


@cache
def _reader() -> object:
    return load_plugin("readers", "ja")()


def morphemes(text: str) -> list[tuple[str, str, str, str]]:
    """The words of Japanese `text` as a MorphemeReader gives them; none with another reader."""
    reader = _reader()
    return reader.morphemes(text) if isinstance(reader, MorphemeReader) else []


def japanese_ending(text: str) -> Ending:
    """How `text`, which has at least one letter, ends."""
    plain = letters(text)
    if _FILLER.search(plain) or _OPENER.fullmatch(plain):
        return Ending.HESITATION
    if _GREETING.search(plain) or _EXCLAMATION.fullmatch(plain):
        return Ending.REPLY
    if plain.endswith(_POLITE_ENDINGS):
        return Ending.CLOSED
    # The closing mark is removed, or the analyser would prefer a form that ends a sentence.
    bare = re.sub(r"\W+$", "", unicodedata.normalize("NFKC", text))[-_CONTEXT:]
    words = [word for word in morphemes(bare) if word[1] != "記号"]
    if not words:
        return Ending.UNKNOWN
    word, part, _, form = words[-1]
    if _ELLIPSIS.search(plain):
        return Ending.PREDICATE
    if part == "助詞":
        return _after_particle(words, len(plain))
    if part in _INFLECTED:
        if form.startswith("命令") or (form == "基本形" and _polite(words)):
            return Ending.CLOSED
        if len(words) > 1 and word in ("たら", "なら"):
            return Ending.OPEN
        if len(plain) <= _LONGEST_WORD:  # Alone, a stem is mostly a noun spelled in kana.
            return Ending.ANSWER
        # The analyser may take いい for the stem of 言う.
        return Ending.PREDICATE if "基本形" in form or word == "いい" else Ending.OPEN
    if part == "感動詞":
        return Ending.REPLY if len(words) <= _LONGEST_REPLY else Ending.PREDICATE
    if _QUESTION.search(plain):
        return Ending.PREDICATE
    if part in ("接続詞", "連体詞", "接頭詞", "副詞"):
        return Ending.ANSWER if _WHOLE_ADVERB.fullmatch(plain) else Ending.OPEN
    if len(words) > 1 and word in _CLAUSE_NOUNS and _modifies(words[-2]):
        return Ending.OPEN
    phrase = all(word == "の" for word, part, _, _ in words if part == "助詞")
    return Ending.ANSWER if phrase and len(plain) <= _LONGEST_ANSWER else Ending.UNKNOWN


def _after_particle(words: list[tuple[str, str, str, str]], length: int) -> Ending:
    word, _, subclass, _ = words[-1]
    before = words[-2] if len(words) > 1 else ("", "", "", "")
    if word == "か":  # After a noun it may mean "or".
        return Ending.CLOSED if _polite(words[:-1]) else Ending.PREDICATE
    if re.fullmatch(_INTERJECTED, word):
        phrase = words[:-2] if before[0] == "です" else words[:-1]
        if phrase and _leads_on(phrase[-1]):
            return Ending.OPEN
        if len(words) == 2 and before[2] in ("副詞可能", "代名詞"):  # 今日ね may begin a story.
            return Ending.UNKNOWN
    if "終助詞" in subclass:
        # A particle such as ね also follows a phrase in the middle of a sentence: 私はね.
        after_phrase = before[1] == "助詞" and before[2] in ("格助詞", "係助詞")
        return Ending.OPEN if after_phrase else Ending.CLOSED
    # A request is made of a verb in the active voice, or its negative, and it names no subject.
    verb = (before[1] == "動詞" and before[2] != "接尾") or (before[0], word) == ("ない", "で")
    subject = any(part == "助詞" and particle in ("は", "が") for particle, part, _, _ in words)
    compound = _COMPOUND_PARTICLE.search("".join(written for written, *_ in words[-3:]))
    request = word in ("て", "で") and verb and not (subject or compound)
    return Ending.REQUEST if request and length <= _LONGEST_REQUEST else Ending.OPEN


def _leads_on(word: tuple[str, str, str, str]) -> bool:
    """Whether it is a conjunction, or a particle that leaves its phrase in need of a verb."""
    return word[1] == "接続詞" or (word[1] == "助詞" and word[0] in ("は", "が", "を", "に"))


def _modifies(word: tuple[str, str, str, str]) -> bool:
    return word[1] in _INFLECTED or word[0] == "の"


def _polite(words: list[tuple[str, str, str, str]]) -> bool:
    return any(word in _POLITE and part == "助動詞" for word, part, _, _ in words[-2:])
