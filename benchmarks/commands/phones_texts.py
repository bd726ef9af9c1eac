"""Japanese to train the phone network on: the words of Open JTalk's dictionary, at random.

Sentences that mean nothing keep the network from learning what is usually said.
"""

import os
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pyopenjtalk
from tokenizers import Tokenizer

from kowairo.models import store

_ENTRY = "(?<=\0)(?:名詞|動詞|形容詞|副詞),[^\0]*".encode()
_KINDS = {
    "一般": "noun",
    "サ変接続": "deed",
    "固有名詞": "name",
    "代名詞": "when",
    "副詞可能": "when",
}
# A verb's last kana, and what stands for it before nothing more, ない and ます.
_STEMS = {
    **{"く": "いて か き", "ぐ": "いで が ぎ", "す": "して さ し", "つ": "って た ち"},
    **{"ぬ": "んで な に", "ぶ": "んで ば び", "む": "んで ま み", "る": "って ら り"},
    "う": "って わ い",
}
_AFTER = (
    ["", "", "", "", "", "ください", "る", "ね", "よ", "いる", "おいて", "きて", "はだめ", "ー"],
    ["ない", "ないで", "なくていい", "なきゃ", "なかった"],
    ["ます", "ました", "ません", "たい", "なさい", "ましょう", "ますか"],
)
_PARTICLES = ["を", "を", "を", "に", "が", "は", "の", "で", "と", "も", "へ", "から", "まで", ""]
_ENDINGS = ["", "", "", "です", "だ", "ですか", "だよ", "かな", "ー", "さん", "じゃない", "？"]


@cache
def _words() -> dict[str, list[str]]:
    """By kind, without rare kanji and long verbs. Those that Whisper spells briefly recur."""
    file = Path(os.fsdecode(pyopenjtalk.OPEN_JTALK_DICT_DIR)) / "sys.dic"
    found = defaultdict(set)
    for entry in re.findall(_ENTRY, file.read_bytes()):
        part, kind, _, _, conjugation, form, word, reading, *_ = entry.decode().split(",")
        encoded = word.encode("euc_jp", "replace")  # whose rows from 0xD0 hold the rare kanji
        if len(reading) > 6 or min(encoded) < 0xA4 or max(encoded[::2]) > 0xCF:
            continue
        if part == "名詞" and kind in _KINDS:
            found[_KINDS[kind]].add(word)
        elif part == "副詞":
            found["when"].add(word)
        elif part == "形容詞" and form == "基本形":
            found["quality"].add(word)
        elif form == "基本形" and len(reading) <= 4 and word[-1] in _STEMS:
            found["ichidan" if conjugation == "一段" else "godan"].add(word)
    tokenizer = Tokenizer.from_file(str(store.locate("whisper-base") / "tokenizer.json"))

    def common(word: str) -> bool:
        return len(tokenizer.encode(word, add_special_tokens=False)) <= 2

    return {
        kind: [word for word in sorted(words) for _ in range(8 if common(word) else 1)]
        for kind, words in found.items()
    }


def sentence(random: np.random.Generator) -> str:
    """From one word to about six."""

    def pick(options):
        return options[random.integers(len(options))]

    def word(*kinds: str) -> str:
        return pick(_words()[pick(kinds)])

    def verb() -> str:
        kind = pick(["godan", "godan", "ichidan", "deed"])
        plain, form = word(kind), pick([0, 0, 0, 1, 2, "past", "plain"])
        if kind == "godan":
            stems = [plain[:-1] + stem for stem in _STEMS[plain[-1]].split()]
        else:
            root, plain = (
                (plain[:-1], plain) if kind == "ichidan" else (plain + "し", plain + "する")
            )
            stems = [root + "て", root, root]
        if form == "past":
            return (
                stems[0][:-1] + {"て": "た", "で": "だ"}[stems[0][-1]] + pick(["", "", "よ", "ら"])
            )
        if form == "plain":
            return plain + pick(["", "な", "の", "から"])
        return stems[form] + pick(_AFTER[form])

    def part() -> str:
        if random.random() < 0.2:
            return word("when", "quality")
        if random.random() < 0.1:
            return f"{random.integers(1, 120)}{pick(['番', '時', '分', '回', '人', '日', '円'])}"
        return word("noun", "noun", "deed", "deed", "name") + pick(_PARTICLES)

    start = "".join(part() for _ in range(pick([0, 1, 1, 1, 2, 2, 3, 3])))
    if random.random() < 0.7:
        return start + verb()
    return start + word("noun", "deed", "when", "quality") + pick(_ENDINGS)
