"""Commands in other words than the listed ones, through the whole text path."""

import pytest

from kowairo.commands.interpreter import Interpreter
from kowairo.commands.list_files import ListFile, ListFiles
from kowairo.config import Settings
from kowairo.interfaces import Transcript


def hear(entry, text):
    language = "en" if text.isascii() else "ja"
    interpreter = Interpreter(ListFiles(ListFile("phrases", entry)), Settings(language=language))
    return interpreter.interpret(Transcript(text, 0.8), language)


@pytest.mark.parametrize(
    ("entry", "same", "other"),
    [
        (
            "キャンセル",
            "キャンセルで|キャンセルしたいです",
            "キャンセルで?|キャンセル?|キャンセルした",
        ),
        ("コーヒー", "コーヒーにします|コーヒーがいいな", "コーヒーはいいです|コーヒー欲しい?"),
        ("掃除して", "掃除お願い|お掃除しといて|掃除しなさい", "掃除します|掃除ください"),
        ("止まって", "止まれ|止まりなさい|お止まりください", "止まれない|止まれば|止まるな"),
        ("帰って", "お帰りください|やっぱり帰って", "お帰りなさい|昨日やっぱり帰って"),
        ("動かないで", "動かんといて", "動いといて"),
        ("電気をつけて", "電気、つけておいて|つけて、電気", "電気がついて|電気つけといた"),
        ("受付に案内して", "受付までご案内いただけますか", "受付から案内して"),
        ("トイレはどこですか", "トイレどこ?|トイレってどこでしょうか", "トイレはどこでもいい"),
        ("音量を50にして", "音量50にして|音量、五十にして", "音量50|音量を50上げて"),
        ("ラテを2つください", "ラテふたつ|ラテを2個ちょうだい", "ラテみっつ|ラテをふたつずつ"),
        ("7時に起こして", "しちじに起こして|7時ごろに起こして", "じゅうしちじに起こして"),
        ("温度を25.5度にして", "温度25.5度にして", "温度255度にして|温度-25.5度にして"),
        ("3分待って", "さんぷん待って", "にさんぷん待って"),
        ("1階に来て", "いっかいに来て", "いっかい来て"),
        ("2メートル進んで", "約2メートル進んで", "2メートル以上進んで|2、3メートル進んで"),
        ("move 2 meters", "Move about two meters.", "Move at least 2 meters."),
        ("do not move", "Don't move.|Please don't move!", "Move.|Do move."),
        ("don't move", "Do not move.", "Does not move."),
        ("okay", "OK|O.K.", "OK?|Not OK."),
        ("OK", "Okay.", "Okay?"),
        ("right", "Right.|Now right.|Right, please.", "right now|Right?|Just right."),
        ("turn on the light", "Turn the light on.|Turn on light.", "Turn the light off."),
        (
            "close the door",
            "Would you mind closing the door?",
            "Would you mind me closing the door?",
        ),
        ("a latte", "I'd like a latte.|Could I get a latte?", "I had a latte."),
    ],
)
def test_other_words_count_only_if_they_mean_the_same(entry, same, other):
    assert [text for text in same.split("|") if not hear(entry, text).command] == []
    assert [text for text in other.split("|") if hear(entry, text).command] == []


@pytest.mark.parametrize(
    ("entry", "text", "spoken"),
    [
        ("停止", "停止して", "停止して"),
        ("座ってください", "座って", "座って"),
        ("HALT,そこまで", "HALT", "そこまで"),
    ],
)
def test_the_reference_voice_reads_what_was_said(entry, text, spoken):
    heard = hear(entry, text)
    assert heard.command and heard.spoken == spoken
