"""Japanese to train the phone network on: the words of Open JTalk's dictionary, at random.

Sentences that mean nothing keep the network from learning what is usually said.
"""

import os
import random
import re
import string
from collections import defaultdict
from functools import cache
from pathlib import Path

import pyopenjtalk

_ENTRY = "(?<=\0)(?:名詞|動詞|形容詞|副詞),[^\0]*".encode()
_NOUNS = {"一般": "noun", "サ変接続": "deed", "固有名詞": "name", "副詞可能": "adverb"}
_STEMS = {
    **{"く": "いて か き", "ぐ": "いで が ぎ", "す": "して さ し", "つ": "って た ち"},
    **{"ぬ": "んで な に", "ぶ": "んで ば び", "む": "んで ま み", "る": "って ら り"},
    "う": "って わ い",
}
"""A verb's last kana, and what stands for it in a request, before ない and before ます."""
_AFTER_STEMS = (
    "||||||ください|ください|る|ね|よ|いる|おいて|きて|はだめ|くれる|もらえますか|ほしい",
    "ない|ないで|ないで|なくていい|なきゃ|なかった",
    "ます|ました|ません|たい|なさい|ましょう|ますか",
)
_OPENINGS = "えっと、|あの、|すみません、|ちょっと|うーん、|ねえ、|じゃあ|ごめん、"
_PARTICLES = "を|を|を|に|に|が|は|の|で|と|も|へ|から|まで|"
_ENDINGS = "|||です|だ|ですか|だよ|かな|ー|さん|じゃない|？"
_COUNTERS = "番|時|分|秒|回|階|人|日|円|個|本|枚|台|度|号|歩|件|キロ|ミリ|グラム|パーセント|ページ"


@cache
def _words() -> dict[str, list[str]]:
    """The dictionary's words by kind, without rare kanji and long verbs."""
    file = Path(os.fsdecode(pyopenjtalk.OPEN_JTALK_DICT_DIR)) / "sys.dic"
    found = defaultdict(set)
    for entry in re.findall(_ENTRY, file.read_bytes()):
        part, kind, _, _, conjugation, form, word, reading, *_ = entry.decode().split(",")
        encoded = word.encode("euc_jp", "replace")  # Its rows from 0xD0 hold the rare kanji.
        if len(reading) > 6 or min(encoded) < 0xA4 or max(encoded[::2]) > 0xCF:
            continue
        if part == "名詞" and kind in _NOUNS:
            found[_NOUNS[kind]].add(word)
        elif part == "副詞":
            found["adverb"].add(word)
        elif part == "形容詞" and form == "基本形":
            found["adjective"].add(word)
        elif form == "基本形" and len(reading) <= 4 and word[-1] in _STEMS:
            found["ichidan" if conjugation == "一段" else "godan"].add(word)
    return {kind: sorted(words) for kind, words in found.items()}


class Babbler:
    """Makes up sentences of one word to about six."""

    def __init__(self, seed: str) -> None:
        self._chance = random.Random(seed)

    def sentence(self) -> str:
        start = self._one_of(_OPENINGS) if self._chance.random() < 0.06 else ""
        start += "".join(self._part() for _ in range(self._chance.choice([0, 1, 1, 1, 2, 2, 3])))
        if self._chance.random() < 0.7:
            return start + self._verb()
        return start + self._word("noun", "deed", "adverb", "adjective") + self._one_of(_ENDINGS)

    def _part(self) -> str:
        chance = self._chance.random()
        if chance < 0.15:
            return self._word("adverb", "adjective")
        if chance < 0.37:
            word = self._number() + self._one_of(_COUNTERS)
        elif chance < 0.42:
            word = self._word("noun") + self._chance.choice(string.ascii_uppercase)
        else:
            word = self._word("noun", "noun", "deed", "deed", "name")
        return word + self._one_of(_PARTICLES)

    def _number(self) -> str:
        whole = self._chance.randrange(1, self._chance.choice([11, 11, 30, 100, 100, 1000, 3000]))
        tenths = f".{self._chance.randrange(1, 10)}" if self._chance.random() < 0.06 else ""
        return self._one_of("|" * 20 + "第|マイナス") + str(whole) + tenths

    def _verb(self) -> str:
        kind = self._one_of("godan|godan|ichidan|deed")
        plain = self._word(kind)
        if kind == "godan":
            stems = [plain[:-1] + stem for stem in _STEMS[plain[-1]].split()]
        else:
            root = plain[:-1] if kind == "ichidan" else plain + "し"
            stems, plain = [root + "て", root, root], plain + "する" * (kind == "deed")
        past = stems[0][:-1] + {"て": "た", "で": "だ"}[stems[0][-1]] + self._one_of("||よ|ら")
        request, negative, polite = (
            stem + self._one_of(after) for stem, after in zip(stems, _AFTER_STEMS, strict=True)
        )
        plain += self._one_of("|な|の|から")
        return self._chance.choice([request, request, request, negative, polite, past, plain])

    def _word(self, *kinds: str) -> str:
        return self._chance.choice(_words()[self._chance.choice(kinds)])

    def _one_of(self, options: str) -> str:
        return self._chance.choice(options.split("|"))
