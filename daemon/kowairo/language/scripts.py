"""How languages are written, and which of them an entry of a list is written in."""

import re
from collections.abc import Sequence

UNSPACED = ("ja", "zh", "yue", "th", "lo", "km", "my", "bo")
"""The languages that are written without spaces between words."""
USING_HAN = ("ja", "zh", "yue")
"""The languages that are written with Chinese characters and full-width punctuation."""

_KANA = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ]")
_HAN = re.compile("[々〆㐀-鿿豈-﫿\U00020000-\U0003ffff]")
_HANGUL = re.compile("[가-힣ᄀ-ᇿ]")


def written_language(text: str, languages: Sequence[str]) -> str:
    """The first of `languages` that uses the script of `text`. No languages means any."""
    if _KANA.search(text):
        using, usual = [one for one in languages if one == "ja"], "ja"
    elif _HANGUL.search(text):
        using, usual = [one for one in languages if one == "ko"], "ko"
    elif _HAN.search(text):
        using, usual = [one for one in languages if one in USING_HAN], "ja"
    else:
        using, usual = [one for one in languages if one not in (*USING_HAN, "ko")], "en"
    return (*using, *languages, usual)[0]
