"""Commands in other words than the listed ones, through the whole text path."""

import pytest

from kowairo.commands.grammar import Goal, Option
from kowairo.commands.interpreter import Interpreter
from kowairo.commands.list_files import ListFile, ListFiles
from kowairo.commands.matcher import Matcher
from kowairo.config import Settings
from kowairo.interfaces import Transcript
from kowairo.language.pronunciation import pronouncer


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
        ("電気をつけて", "電気、つけておいて", "電気がついて|電気つけといた"),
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
        ("掃除して", "あ、掃除お願いします|えっと、すみません、掃除お願いします", "掃除です"),
        ("待って", "お待ちください|待て|待ってな", "待てる|待て?|待ってなあ"),
        ("絞って", "絞れ", "お絞りください|お絞りもらえますか"),
        ("代わって", "代わりなさい", "お代わりください|お代わりちょうだい"),
        ("やって", "やっといて", "やれやれ"),
        ("角を曲がって", "角曲がって", "角に曲がって"),
        ("田中さんを案内して", "田中さん案内して", "田中さんに案内して|田中さんまで案内して"),
        ("3時まで案内して", "3時まで案内しなさい", "3時に案内して"),
        ("先生を助けて", "先生助けて", "先生、助けて|助けて、先生"),
        ("2つください", "ふたつ|2個ちょうだい", "2つです|にこにこ"),
        ("4個に行って", "4個へ行って", "よこに行って"),
        ("9時", "9時です", "くじです|くじください"),
        ("いくらですか", "いくら?", "いくらお願いします"),
        ("コーヒー", "紅茶じゃなくてコーヒー", "昨日飲んだのは紅茶じゃなくてコーヒー"),
        ("コーヒー", "コーヒーもらえますか?", "紅茶じゃなくてコーヒー?"),
        ("go back", "Would you mind going back?", "Go the back.|Go back the|Mind going back"),
        ("turn to the left", "Turn to left.", "Turn left."),
        ("turn on the right", "Turn on right.", "Turn right on."),
        ("take a break", "Take break.", "Take the break."),
        ("move a little", "Just move a little.", "Move little."),
        ("put on the table", "Put on table.", "Put the table on."),
        ("tap the box", "Would you mind tapping the box?", "Would you mind taping the box?"),
        ("tape the box", "Would you mind taping the box?", "Would you mind tapping the box?"),
        ("left", "Actually, left.", "Actually left.|Sorry, left?"),
        ("done", "Okay, done.", "Well done.|Okay, done?"),
        ("stop", "Could you stop?|Please stop?|Stop, okay?", "Um, stop?|Wait, stop?"),
        ("i am done", "I'm done.", "I'm done?|So I am done?"),
        ("clean the room", "Clean room.|Could you clean room?", "Clean room?"),
        ("a latte", "I'd like a latte.|Could I get a latte?", "I had a latte."),
    ],
)
def test_other_words_count_only_if_they_mean_the_same(entry, same, other):
    assert [text for text in same.split("|") if not hear(entry, text).command] == []
    assert [text for text in other.split("|") if hear(entry, text).command] == []


@pytest.mark.parametrize(
    "said",
    [
        {"3階に行って": "3階に行け", "3階まで行って": "3階まで行け"},
        {"廊下を行って": "廊下を行け", "廊下に行って": "廊下へ行って"},
        {"上げて": "上げろ", "ちょっと上げて": "あ、ちょっと上げなさい"},
        {"進んで": "進め", "進めて": "進めろ"},
        {"go back": "Go back, please.", "go to the back": "Go to back."},
        {"close the door": "Close door.", "close the door now": "Uh, close door now please."},
    ],
)
def test_two_close_entries_both_stay_reachable(said):
    for entry, text in said.items():
        for way in (entry, text):
            assert hear("\n".join(said), way).command.phrase == entry


def test_a_long_text_of_repeats_is_not_read_in_all_its_wordings(monkeypatch):
    sounds, read = pronouncer("ja"), []
    reading = sounds.reading
    monkeypatch.setattr(
        sounds, "reading", lambda text, *a, **k: read.append(text) or reading(text, *a, **k)
    )
    text = "あ、" * 99 + "猫"
    assert not Matcher("ja", [Option("止まって", Goal("止まって"))]).looking_at(text).find(text)
    assert len(read) < 10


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
