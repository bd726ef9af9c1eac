"""What people say around a command: fillers, apologies, polite endings, repeats and corrections."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kowairo.language.completeness_japanese import MorphemeReader
from kowairo.language.notation import canonical, folded
from kowairo.language.numbers import in_digits, with_ordinals
from kowairo.language.pronunciation import pronouncer

_GAP = r"[\s、。,.!?！？…・〜~]"
_MOST_WORDINGS = 48

_HESITATIONS = {
    "ja": "[えエ][ーえぇっッ〜]*[とト][ーお]?(?:ね|ですね)?"
    "|あの[ーうぉ〜]+|そのー+|[うウ]?[ーん]+んと?|えー+|あー+",
    "en": "u+[mh]+|e+rm?|h?m+|a+h+",
}
_BUT = "(?:けれ?ども?|が)"
_OPENINGS = {
    "ja": f"(?:す[みい]|済み)ませー?ん(?:でした)?{_BUT}?|ごめん(?:なさい|ね)?|ゴメン"
    f"|悪い(?:ん(?:だ|です)|です)?(?:{_BUT}|ね)"
    f"|申し訳(?:ない|ありません|ございません)(?:ん?です|んだ)?{_BUT}?|恐れ入ります{_BUT}?"
    f"|(?:お手数です|お手数を?おかけします|失礼です){_BUT}|さ[あぁ]"
    "|ちょっと|(?:それ)?じゃ[あぁー]|それでは|そしたら"
    "|あの(?:ね|さ)?|ね[えぇー]|はい|ほら|お[ーお]?い(?=\\W)"
    "|お願い(?:します|だから)?|どうか|とりあえず|できれば|よかったら"
    r"|(?:こんにち[はわ]|こんばん[はわ]|おはようございます|(?:今|いま)?すぐに?|一旦|いったん|ま[あぁー])(?=\W*\w)"
    r"|(?:いや|やっぱり?)(?=[^ぁ-ゖ]\W*\w)|なんか、"
    "|(?:あっ?|えっ?|ええ|うん|じゃ|では|ね)(?![ぁ-ゖー])",
    "en": "please|(?:could|can|would|will) you(?: please)?(?: maybe| possibly| be able to)?"
    "|maybe you (?:can|could)|excuse me|(?:i['’]m )?sorry(?: to (?:bother|trouble) you)?(?:,? but)?"
    "|(?:hey|hi|hello)(?: there)?|ok(?:ay)?|al(?:l ?)?right|well|so|oh|yeah|yes|now|just"
    "|kindly|good (?:morning|afternoon|evening)(?=, )|(?:and )?then|do you think you could"
    r"|pardon me|let['’]s|no(?=[,.!] (?:stop|wait)\b)"
    "|go ahead and|i(?: want| need|['’]d like| would like) you to"
    "|do me a favou?r(?: and)?|i (?:was wondering|wonder) if you could",
}
_ENDINGS = {
    "ja": "(?:(?<=[てで])[、 ]?(?:(?:くだ|下)さ[ーあ]?い(?:ませ|な)?|ちょうだい|頂戴|くれ|おくれ"
    "|(?:くれ|もら[えい]|貰え|いただけ|頂け|くださ|(?:くだ|下)さい)(?:る|ます|ません|ない(?=[かで?？]))"
    "(?:でしょうか|ですか|かな|かしら|か)?"
    "|(?:くれ|もらえ|貰え|いただけ|頂け)(?:ると|たら|れば)(?:助か|たすか|うれし|嬉し|ありがた)(?:ります|る|い(?:です)?)"
    "|(?:もらって|貰って|いただいて|頂いて)も?(?:いい|良い|よろしい)(?:ですか|でしょうか|かな)?"
    f"|(?:ほしい|欲しい|(?:もらい|貰い|いただき|頂き)たい)(?:[んの]?です|んだ)?(?:{_BUT}|な)?"
    "|ってば|(?=[ねよ]))(?:ね|よ)?ー?"
    # Straight after て, thanks and apologies are for something that is done already.
    f"|(?<=さい){_GAP}*(?:ありがとう(?:ございます)?|す[みい]ません)"
    "|(?<=ください)(?:ね|よ)|(?:を|で|よろしく)?お願い(?:します|いたします|致します|できますか|ね)?"
    "|(?<=[ァ-ヶー])して)",
    "en": "please|(?:thanks|thank you)(?: (?:very|so) much| a lot)?|for (?:me|us)|(?:right )?now"
    "|right away|(?:will|would|could|can) you|if you (?:can|could|would|don['’]t mind)|ok(?:ay)?",
}
_CORRECTIONS = {
    "ja": r"(?<![がはも])(?:(?:いや|いえ|違う|ちがう|間違えた|まちがえた)(?=[^ぁ-ゖ])|やっぱり?)"
    "|じゃなくて|ではなくて?|(?<=、)(?:じゃない|ごめん(?:なさい)?)、",
    "en": r"\b(?:(?<![\w'’] )(?:(?:oh|uh|um|wait|no|i['’]m) )*(?:no,|sorry,|actually|scratch that)"
    "|no wait|(?<!what )i meant?|or rather)",
}
"""Within a clause these are plain words, as in "she said no" and 色が違う."""
_OPEN_NEGATION = re.compile(rf"(?:\b(?:not|never|cannot|dont)|n['’]t){_GAP}*$", re.IGNORECASE)
_MOST_PARAPHRASES, _LAST_WORDS = 8, 6
_MOTION = "(?=[行来曲帰]|向か|案内)"
_ASKING = ("", "をください", "ください", "をお願いします", "お願いします")
_AFTER_A_NOUN = {
    "(?:を?し(?:とい)?て|です)$": ("",),
    "を?(?:ください|下さい|ちょうだい|お願いします|(?:もらえ|いただけ)ますか\\??)$": _ASKING,
    r"を(?=\w)": ("",),
    f"[にへ]?{_MOTION}": ("に", "へ", ""),
}
"""What may follow a Japanese noun, each with what means the same there."""
_UNIT = r"(?=(?:\w*met(?:er|re)|inch|foot|degree|second|minute|hour)s?\b)"
_SAME = {
    "ja": [
        (r"(?<=\d)キロ(?![ァ-ヶ])", "キログラム"),
        (r"(?<=\d)ミリ(?![ァ-ヶ])", "ミリリットル"),
        (r"(?<=\d)(メートル|センチ)半", r".5\1"),
        (r"(\d(?:メートル|センチ|c?m|度|分|秒))(?:間|[くぐ]らい|ほど|だけ)", r"\1"),
    ],
    "en": [
        (r"\bhalf an hour", "30 minutes"),
        (rf"\bhalf an? {_UNIT}", "0.5 "),
        (rf"\b(?<!half )an? {_UNIT}", "1 "),
        (r"(?<!\d )\b(?:oh )?point (?=\d)", "0."),
        (r"\bhalf past (\d+)", r"\1:30"),
        (r"(?<=\d)(?::0| oh )(?=[1-9]\b)", " "),
        (r"\b(room|floor|level|table|gate|seat|desk) number (?=\d)", r"\1 "),
        (r"\b(what|where|it|that) is\b", r"\1's"),
        (r"\b(what|where|it|that)['’]s\b", r"\1 is"),
    ],
}
"""Patterns for a text with its numbers in digits, each with what may stand in its place."""
COMMON_OPENINGS = {"ja": ("すみません", "ちょっと", "えっと"), "en": ("please", "could you")}
COMMON_ENDINGS = {"ja": ("ください", "くれる", "くれますか", "もらえますか"), "en": ("please",)}
"""What is looked for even where the transcript lacks it, and what an entry may have to spare."""


@dataclass(frozen=True)
class Wording:
    """A transcript in three parts. Its core may be a command."""

    before: str
    core: str
    after: str
    repeats: int = 1

    def around(self, core: str) -> str:
        """The transcript as it would be with another core."""
        return self.before + " ".join([core] * self.repeats) + self.after

    def within(self, outer: "Wording") -> "Wording":
        """This wording of `outer`'s core, as a wording of the whole transcript."""
        return replace(self, before=outer.before + self.before, after=self.after + outer.after)


class Wordings:
    """The ways to take the trimmings off a sentence of one language."""

    def __init__(self, language: str, skipped: Sequence[str] = ()) -> None:
        """`skipped` are more words that may stand anywhere."""
        self._language = language
        edge = "" if language in ("ja", "zh") else r"\b"
        filler = "|".join([_HESITATIONS.get(language, "(?!)"), *map(re.escape, skipped)])
        opening, ending = (table.get(language, "(?!)") for table in (_OPENINGS, _ENDINGS))
        flags = re.IGNORECASE
        self._opening = re.compile(f"(?:{filler}|{opening}){edge}{_GAP}*", flags)
        self._ending = re.compile(f"{_GAP}*{edge}(?:{ending}|{filler}){_GAP}*$", flags)
        self._filler = re.compile(f"{edge}(?:{filler}){edge}{_GAP}*|(?<=、)(?:あの|その)、", flags)
        between = f"(?:(?:{filler}|{opening}){edge}{_GAP}*){{0,2}}"
        self._false_start = re.compile(
            rf"(.{{1,40}}?)(?:{ending})?[、。,.!…]+ ?{between}(?=\1{edge})", flags
        )
        self._correction = re.compile(f"(.+)(?:{_CORRECTIONS.get(language, '(?!)')}){_GAP}*", flags)

    def of(self, text: str) -> list[Wording]:
        """The wordings of `text`, beginning with the whole. The longer cores come first."""
        found = [Wording("", text.strip(), "")]
        cores = {folded(text)}
        for wording in found:
            for shorter in self._shortened(wording):
                if (key := folded(shorter.core)) not in cores and len(found) < _MOST_WORDINGS:
                    cores.add(key)
                    found.append(shorter)
        return sorted(found, key=lambda wording: -len(folded(wording.core)))

    def corrected(self, text: str) -> str | None:
        """What follows the last self-correction, if there is one."""
        found = self._correction.match(text)
        # In "don't, I mean, stop" the negation may well belong to what follows.
        return text[found.end() :] if found and not _OPEN_NEGATION.search(found[1]) else None

    def paraphrases(self, core: str) -> list[str]:
        """A few other ways to say `core`, which count only if they are a command exactly."""
        found = [core.rstrip("。.!！")]
        for text in found:
            others = [*_respelled(text, self._language), *_after_nouns(text, self._language)]
            found += [x for x in dict.fromkeys(others) if x not in found]
            del found[1 + _MOST_PARAPHRASES :]
        return found[1:]

    def _shortened(self, wording: Wording) -> Iterator[Wording]:
        before, core, after, repeats = wording.before, wording.core, wording.after, wording.repeats
        if found := self._opening.match(core):
            yield Wording(before + found[0], core[found.end() :], after, repeats)
        # A number is no false start, since "twenty, twenty-five" is an estimate.
        found = self._false_start.match(core)
        if found and not in_digits(found[1], self._language)[-1].isdigit():
            yield Wording(before + found[0], core[found.end() :], after, repeats)
        # An ending's first word may belong to the command, as in "turn right now".
        start = 0
        while start >= 0 and (found := self._ending.search(core, start)):
            yield Wording(before, core[: found.start()], found[0] + after, repeats)
            start = core.find(" ", found.start() + 1)
        yield Wording(before, self._filler.sub("", core).strip(), after, repeats)
        key = folded(core)
        period = (key + key).find(key, 1)
        if 1 < period < len(key) and self._is_repeated(core):
            end = next(n for n in range(len(core) + 1) if len(folded(core[:n])) >= period)
            yield Wording(before, core[:end], after, repeats * (len(key) // period))

    def _is_repeated(self, text: str) -> bool:
        """Whether `text` repeats with its signs too, and is no number such as "twenty twenty"."""
        key = folded(canonical(text, self._language))
        return key in (key + key)[1:-1] and not (key[0].isdigit() and key[-1].isdigit())


def _after_nouns(text: str, language: str) -> Iterator[str]:
    """Japanese `text` with another particle or request after one of its nouns, or with none."""
    reader: object = pronouncer(language).reader
    words = reader.morphemes(text) if isinstance(reader, MorphemeReader) else []
    # The reader respells numbers and signs, so only the last words can be found in the text.
    for place in range(max(1, len(words) - _LAST_WORDS), len(words)):
        tail = "".join(word[0] for word in words[place:]).replace("？", "?")
        if words[place - 1][1] != "名詞" or not text.endswith(tail):
            continue
        head = text.removesuffix(tail)
        for pattern, others in _AFTER_A_NOUN.items():
            if found := re.match(pattern, tail):
                yield from (head + other + tail[found.end() :] for other in others)
        if words[place][1] == "動詞" or words[place][2] == "サ変接続":
            yield f"{head}を{tail}"


def _respelled(text: str, language: str) -> list[str]:
    """`text` with a quantity or a contraction in another form."""
    plain = in_digits(text, language)
    ways = [re.sub(old, new, plain, flags=re.IGNORECASE) for old, new in _SAME.get(language, ())]
    ways += [with_ordinals(plain)] if language == "en" else []
    return [way for way in ways if way != plain]
