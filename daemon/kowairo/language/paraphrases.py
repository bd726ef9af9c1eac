"""Other ways to say the same thing, which count only if they spell a command exactly.

A rule may therefore give nonsense, but never a sentence that means something else.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from kowairo.language.completeness_japanese import morphemes
from kowairo.language.kana_numbers import from_kana
from kowairo.language.notation import canonical, folded
from kowairo.language.numbers import in_digits, with_ordinals
from kowairo.language.trimmings import GIVING, PLEASE

_MOST_PARAPHRASES, _MOST_PLACES, _MOST_LETTERS = 40, 6, 200

_Rule = tuple[str, Sequence[str]]
"""A pattern, and what may stand in its place. In Japanese, § marks the end of a noun."""

_TE_FORMS = {"いちり": "って", "みびに": "んで", "き": "いて", "ぎ": "いで"}
_TE_FORMS_OF_ORDERS = {"えてれ": "って", "めべ": "んで", "け": "いて", "げ": "いで", "せ": "して"}
_STEM = r"(?:(?<=[一-鿿])|(?<=\w[^\Wっし]))"
"""What stands before the end of an order. One kana is too little, as in やれやれ."""
_SHORT_UNIT = re.compile(r"(?<=\d)(?:キロ|ミリ)(?![ァ-ヶ])")
_FULL_UNITS = {"キロ": "キログラム", "ミリ": "ミリリットル"}
_REQUEST_NOUNS = ("お願い", "ちょうだい", "頂戴")
_ASKING = ("§", "§をください", "§ください", "§をお願いします", "§お願いします")
_HONORIFIC = "[待止進戻帰座立入開閉消教持呼運]|下が"
"""The verbs that are known after お. Many others make a thing, as in お釣り and お絞り."""
_NO_MEASURE = "(?<![時分秒日])(?<!メートル)(?<!センチ)"
"""After a time or a length, に and まで differ."""
_NO_PERSON = "(?<!さん|ゃん|くん|先生|ママ|パパ)(?<![様君])"
"""Before a comma, a person is the one who is spoken to."""
_JAPANESE: list[_Rule] = [
    # Quantities.
    (r"(?<=\d)(メートル|センチ)§?半", [r".5\1"]),
    (
        r"(\d(?:メートル|センチ|度|分|秒|時(?!§?間)))§?(?:(?:間|[くぐ]らい|ほど|だけ|ごろ|頃)§?)+",
        [r"\1§"],
    ),
    (r"(?:(?<!予)約|だいたい|大体|およそ)§?(?=\d)", [""]),
    (r"(?<=\d)[個つ]", ["つ", "個"]),
    (r"(?<=\d)[名人]", ["人", "名"]),
    # Requests in another form than て. A ¶ stands for a て that is still to be joined to its stem.
    (r"(?<=[てで])[ーぇ]+§?$", [""]),
    (r"(?<=[てで])(?:おいて|みて)$|(?<=待って)て$", [""]),
    (r"(?<!ん)といて$", ["て"]),
    (r"んどいて$", ["んで"]),
    (r"んといて$", ["ないで"]),
    (r"なさい$", ["¶"]),
    (rf"お((?:{_HONORIFIC})[ぁ-ゖ]{{1,2}})§?(?:{GIVING})\??$", [r"\1¶"]),
    (rf"[おご]([一-鿿]{{2}}§)(?:{GIVING})\??$", [r"\1して"]),
    (r"(?<=行)(?:き¶|け$)", ["って"]),
    *((f"[{ends}]¶", [form]) for ends, form in _TE_FORMS.items()),
    *((f"{_STEM}[{ends}]$", [form]) for ends, form in _TE_FORMS_OF_ORDERS.items()),
    (r"¶|ろ$|(?<=来)い$", ["て"]),
    # What follows a noun. In this order, no rule fills the gap that another has left.
    (rf"§[をで]?{PLEASE}$", (*_ASKING, "§して")),
    (rf"§を?(?:{GIVING})\??$|(?<=\d[つ個杯])§$", _ASKING),
    (r"§(?:が(?:いい|[ほ欲]しい)(?:です|な)?|にします|でいいです)$|(?<![前後])§で$", _ASKING),
    (r"§(?:を?して|したい(?:ん?です)?(?:が|けど)?|です)$", ["§"]),
    (r"§(?:は|って)?、?(?=どこ|いつ|いくら|何時)", ["§は", "§"]),
    (r"(?!^いくら§?$)(どこ|いつ|いくら|何時)§?(?:ですか|でしょうか)?\??$", [r"\1ですか", r"\1"]),
    (rf"(?:{_NO_PERSON}§、|§)(?=[^\Wをにへでとがはの])|§(?=[ぁ-ゖ]{{1,4}}て$)", ["§を"]),
    (r"§[にへ]?(?=[行来曲帰]|向か|案内)", ["§に", "§へ", "§"]),
    (rf"{_NO_MEASURE}§(?:[にへ]|まで)(?=行|案内)", ["§に", "§へ", "§まで", "§"]),
    (r"§を(?=\w)", ["§"]),
    (r"(?:^|(?<=[§をに]))[おご](?=(?!前)[一-鿿]+§)", [""]),
]

_UNIT = r"(?=(?:\w*met(?:er|re)|inch|foot|feet|degree|second|minute|hour)(?:e?s)?\b)"
_ORDERING = r"^(?:(?:can|could|may) i (?:have|get)|i(?:'d like| would like|'ll have| want))"
_ORDERS = ("", "can i have", "can i get", "i'd like", "i would like", "i want")
_SEPARABLE = r"^(turn|switch|pick|put(?!.* on\b))"
_A_NOUN = r"(?=\w)(?!(?:the|an?|on|off|up|down|to|little|few)\b)"
_A_THING = rf"{_A_NOUN}(?!(?:left|right|back|home|around|ahead|\w+wards?)\W*$)"
"""Straight after a verb, an article makes a thing of a direction: "move the back"."""
_ENGLISH: list[_Rule] = [
    # Quantities.
    (r"\bhalf an hour", ["30 minutes"]),
    (rf"\bhalf an? {_UNIT}", ["0.5 "]),
    (rf"\b(?<!half )an? {_UNIT}", ["1 "]),
    (r"(?<!\d )\b(?:oh )?point (?=\d)", ["0."]),
    (r"\bhalf past (\d+)", [r"\1:30"]),
    (r"(?<=\d)(?::0| oh )(?=[1-9]\b)", [" "]),
    (rf"\b(?:about|around|roughly|approximately) (?=[\d.]+ ?(?:{_UNIT}|c?m\b))", [""]),
    (r"\b(room|floor|level|table|gate|seat|desk) number (?=\d)", [r"\1 "]),
    # Contractions and spellings.
    (r"\b(what|where|who|it|that)(?: is|'s)\b", [r"\1's", r"\1 is"]),
    (r"\b(you|we|they)(?: are|'re)\b", [r"\1're", r"\1 are"]),
    (r"\bi(?: am|'m)\b", ["i'm", "i am"]),
    (r"\b(do|does|did|is|are)(?: not|n'?t)\b", [r"\1n't", r"\1 not"]),
    (r"\bcan(?: ?not|'t)\b", ["can't", "cannot"]),
    (r"\b(?:okay|o\.?k)\b", ["ok", "okay"]),
    (r"\bal(?:l )?right\b", ["alright", "all right"]),
    # Requests.
    (r"^would you mind (\w+)(\w)\2ing\b", [r"\1\2"]),
    (r"^would you mind (\w+)ing\b", [r"\1e"]),
    # A short stem would have doubled its last letter, so "taping" is not from "tap".
    (r"^would you mind (?![^aeiou]*[aeiou][^aeiouwxy]ing\b)(\w+)ing\b", [r"\1"]),
    (r"^(stop|cancel) (?:it|that)$", [r"\1"]),
    (rf"{_ORDERING}(?= (?:an?|some|\d+) )", _ORDERS),
    (rf"{_SEPARABLE} (?!(?:left|right) \w+\??$)(.+) (on|off|up|down)\??$", [r"\1 \3 \2"]),
    (rf"{_SEPARABLE} (on|off|up|down) (the [\w ]+)", [r"\1 \3 \2"]),
    # An article is added before any is dropped, so that none is exchanged for another.
    (rf"(^\w+ {_A_THING}| (?:on|off|up|down|to) {_A_NOUN})(?!\d)", [r"\1the ", r"\1a "]),
    (rf"(?<=\w) the {_A_THING}|(?<= to) the {_A_NOUN}", [" "]),
]


def paraphrases(text: str, language: str) -> list[str]:
    """The few other ways to say `text` that its language's rules give, one after another."""
    text = text.rstrip("。.!！")
    if len(text) > _MOST_LETTERS or not (rules := _rules(language)):
        return []
    found = dict.fromkeys(_plain_forms(text, language))
    for pattern, others in rules:
        found |= dict.fromkeys(
            way[: place.start()] + place.expand(other) + way[place.end() :]
            for way in list(found)[:_MOST_PARAPHRASES]
            for place in islice(pattern.finditer(way), _MOST_PLACES)
            for other in others
        )
    ways = dict.fromkeys(way.replace("§", "") for way in found if "¶" not in way)
    return [way for way in ways if folded(way) != folded(text)][:_MOST_PARAPHRASES]


@cache
def _rules(language: str) -> list[tuple[re.Pattern[str], Sequence[str]]]:
    rules = {"ja": _JAPANESE, "en": _ENGLISH}.get(language, [])
    return [(re.compile(pattern), others) for pattern, others in rules]


def _plain_forms(text: str, language: str) -> Iterator[str]:
    """`text` as the rules expect it, with its numbers in digits."""
    if language == "ja":
        counted = in_digits(from_kana(text), language)
        # This comes before the units are written as they are said, which makes キロ of km too.
        full = _SHORT_UNIT.sub(lambda found: _FULL_UNITS[found[0]], counted)
        yield from map(_with_noun_ends, dict.fromkeys([in_digits(text, language), counted, full]))
    else:
        yield (plain := in_digits(text, language).lower().replace("’", "'"))
        yield with_ordinals(plain)


def _with_noun_ends(text: str) -> str:
    plain = canonical(text, "ja")
    words = morphemes(plain)
    marked = ""
    for (word, part, kind, _), after in zip(words, [*words[1:], ("",) * 4], strict=False):
        counted = (kind == "数" or word == "．") and after[1] == "名詞"
        marked += word + "§" * (part == "名詞" and not counted and word not in _REQUEST_NOUNS)
    # The reader spells numbers out, and its words are of no use if they make another text.
    marked = canonical(marked, "ja")
    return marked if folded(marked) == folded(plain) else plain
