"""Japanese numbers that are written in kana, which only a counter tells from other words."""

import re

from kowairo.language.numbers import in_digits

_NATIVE = {"ひとつ": "1つ", "ふたつ": "2つ", "みっつ": "3つ", "よっつ": "4つ", "いつつ": "5つ"}
_NATIVE |= {"むっつ": "6つ", "ななつ": "7つ", "やっつ": "8つ", "ここのつ": "9つ"}
_NATIVE |= {"ひとり": "1人", "ふたり": "2人"}
_DIGIT = {"いち": "一", "いっ": "一", "に": "二", "さん": "三", "よん": "四", "よ": "四"}
_DIGIT |= {"ご": "五", "ろく": "六", "ろっ": "六", "なな": "七", "しち": "七"}
_DIGIT |= {"はち": "八", "はっ": "八", "きゅう": "九", "く": "九"}
_TEN = dict.fromkeys(("じゅう", "じゅっ", "じっ"), "十")
_HUNDRED = dict.fromkeys(("ひゃく", "びゃく", "ぴゃく", "ひゃっ"), "百")
_COUNTERS = {"じかん": "時間", "じはん": "時半", "じ": "時", "ふん": "分", "ぷん": "分"}
_COUNTERS |= {"びょう": "秒", "かい": "階", "がい": "階", "ど": "度", "にん": "人"}
_PARTS = _DIGIT | _TEN | _HUNDRED
_PART = re.compile("|".join(_PARTS))
_ONE, _TENS, _HUNDREDS = (f"(?:{'|'.join(table)})" for table in (_DIGIT, _TEN, _HUNDRED))
_COUNTED = re.compile(
    f"(?={_PART.pattern})((?:{_ONE}?{_HUNDREDS})?(?:{_ONE}?{_TENS})?{_ONE}?)"
    # Without a particle, いっかい is more often "once" than a floor, and くじ is a lottery.
    f"(?!かい(?![にへのま])|じ(?![にのまかはご]))({'|'.join(_COUNTERS)}|(?=[ァ-ヶ時分秒階度人個番]))"
)


def from_kana(text: str) -> str:
    """`text` with its counted numbers in digits: ふたつ gives 2つ, and しちじ gives 7時."""

    def counted(found: re.Match[str]) -> str:
        kanji = _PART.sub(lambda part: _PARTS[part[0]], found[1])
        return in_digits(kanji, "ja") + _COUNTERS.get(found[2], "")

    return _COUNTED.sub(counted, re.sub("|".join(_NATIVE), lambda m: _NATIVE[m[0]], text))
