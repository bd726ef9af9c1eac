"""Phrases in a transcript's text, as they are matched with every recogniser."""

import subprocess
import sys

import pytest

PHRASES = """止まって
みぎにまがって
上げて
ちょっと上げて
座ってください
HALT,そこまで
-5度にして
15m進んで
25度にして
10cm下がって
7:30に起こして
90°回って
2Fに行って
3階に行って
5階に行って
ストップ
Alexa
stop
move forward 15 meters
move forward 1.5 meters
set a timer for thirty seconds
set brightness to 50 percent
go to room 205
lock the front door
"""


@pytest.fixture(scope="module")
def listed(lists):
    return lists(phrases=PHRASES)


@pytest.mark.parametrize(
    ("heard", "phrase"),
    [
        ("とまってー!", "止まって"),
        ("右に曲がって。", "みぎにまがって"),
        ("そこまで", "HALT"),
        ("えっと止まってください", "止まって"),
        ("ちょっと止まって", "止まって"),
        ("止まって止まって", "止まって"),
        ("止まってください、止まってください。", "止まって"),
        ("すみません、あの、止まってもらえますか?", "止まって"),
        ("右に、えーと、曲がって", "みぎにまがって"),
        ("ちょっと上げて", "ちょっと上げて"),
        ("えっと、ちょっと上げてください", "ちょっと上げて"),
        ("座って", "座ってください"),
        ("座ってくれる?", "座ってください"),
        ("ストップしてください", "ストップ"),
        ("3階、いや5階に行って", "5階に行って"),
        ("三回に行って", "3階に行って"),
        ("マイナス5度にして", "-5度にして"),
        ("十五メートル進んで", "15m進んで"),
        ("10センチ下がって", "10cm下がって"),
        ("7時半に起こして", "7:30に起こして"),
        ("90度回って", "90°回って"),
        ("2階に行って", "2Fに行って"),
        ("アレクサ", "Alexa"),
        ("Please stop.", "stop"),
        ("Um, could you stop, please?", "stop"),
        ("Stop, stop!", "stop"),
        ("Move forward 1.5 meters.", "move forward 1.5 meters"),
        ("move forward one point five metres", "move forward 1.5 meters"),
        ("Move forward 15m.", "move forward 15 meters"),
        ("Set a timer for 30 seconds.", "set a timer for thirty seconds"),
        ("Set brightness to 50%.", "set brightness to 50 percent"),
        ("go to room two hundred and five", "go to room 205"),
    ],
)
def test_a_command_as_people_say_it(listed, heard, phrase):
    assert listed.phrase(heard) == phrase


@pytest.mark.parametrize(
    "heard",
    [
        *("止まらないで", "電車が止まって大変だった", "止まってる", "止まってほしくない"),
        *("止まってくれない", "「止まって」と言った", "止まってはいけない", "ください", "えっと"),
        *("1.5メートル進んで", "-25度にして", "マイナス25度にして", "5度にして", "2、15度にして"),
        *("3階に行って、いや5階", "B2Fに行って", "10m下がって", "下げて"),
        *(
            "Don't stop.",
            "Please don't stop.",
            "There is no stop.",
            "The bus stop",
            "Stop it or not",
        ),
        *("Unlock the front door.", "Move forward 1 5 meters", "Move forward -15 meters", "", "。"),
    ],
)
def test_anything_else_is_none(listed, heard):
    assert listed.hear(heard).command is None


def test_an_entry_matches_whichever_language_was_heard(lists):
    assert lists(phrases="ストップ").phrase("Stop!", "en") == "ストップ"
    assert lists(phrases="stop").phrase("ストップ", "ja") == "stop"
    assert lists(phrases="stop").phrase("Stop", "ja") == "stop"
    assert lists("ja", phrases="Alexa").phrase("アレクサ") == "Alexa"
    assert lists(phrases="ストップ").phrase("Step.", "en") is None
    assert lists(phrases="止まって").phrase("Stop.", "en") is None


def test_a_short_template_matches_whichever_language_was_heard(lists):
    halt = 'language: en\nintents: {Halt: {data: [{sentences: ["stop [now|{1..9:in}]"]}]}}'
    assert lists(intents=halt).intent("ストップ") == ("Halt", {})
    assert lists(intents=halt).intent("ステップ") is None


def test_chinese_matches_in_either_script(lists):
    chinese = lists("zh", phrases="打开电视")
    assert (chinese.phrase("打開電視。"), chinese.phrase("关掉电视")) == ("打开电视", None)


def test_the_beginning_of_a_command_is_unfinished(lists):
    listed = lists(phrases="右に曲がって\ngo\ngo to the door")
    assert listed.hear("えっと、右に").unfinished
    assert listed.hear("Go to the").unfinished
    assert not listed.hear("左に").unfinished
    assert listed.hear("Go.").extensible
    assert not listed.hear("Go to the door.").extensible


@pytest.mark.parametrize(
    ("heard", "named", "phrase"),
    [
        ("コワイロ、止まって", True, "止まって"),
        ("ねえ、こわいろさん、止まってください", True, "止まって"),
        ("止まって、コワイロ", True, "止まって"),
        ("怖い色止まって", True, "止まって"),
        ("Hey Kowairo, please stop.", True, "stop"),
        ("コワイロ、今日は暑いね", True, None),
        ("止まって", False, "止まって"),
        ("怖いよ", False, None),
        ("昨日コワイロを見たよ", False, None),
    ],
)
@pytest.mark.parametrize("wake", ["Kowairo", "こわいろ"])
def test_the_wake_name_is_heard_by_its_sound(lists, wake, heard, named, phrase):
    result = lists(wake=wake, phrases="止まって\nstop").hear(heard)
    assert (result.named, result.command and result.command.phrase) == (named, phrase)
    assert result.text == heard


def test_the_wake_name_alone_is_unfinished(lists):
    result = lists(wake="コワイロ").hear("ねえ、コワイロ。")
    assert (result.named, result.unfinished) == (True, True)


def test_an_entry_that_cannot_be_pronounced_is_reported(lists):
    [notice] = lists(phrases="→に進んで\n彁を見て\n50%にして\n止まって").interpreter.notices
    assert ": →に進んで, 彁を見て;" in notice


def test_a_recogniser_that_can_score_has_a_near_sound_weighed(lists):
    listed = lists(phrases="第三会議室に案内して\ndecrease the speed\n会議室Bに案内して")

    def command(heard, lead):
        return listed.hear(heard, score=lambda texts: [0.0] + [lead] * (len(texts) - 1)).command

    assert 0.5 < command("第三会議地に案内して", 0.0).confidence < 1
    assert not command("第三会議地に案内して", -100.0)
    for other in (
        "第三会議室に案内しないで",
        "第五会議室に案内して",
        "大会議室に案内して",
        "会議室Dに案内して",
    ):
        assert not command(other, 10.0)
    assert not command("Increase the speed.", 10.0)
    assert not listed.hear("第三会議地に案内して").command


def test_no_lists_import_no_matcher():
    script = """
import sys
from kowairo.commands.interpreter import Interpreter, ListFiles, Settings, Transcript
print(Interpreter(ListFiles(), Settings()).interpret(Transcript("Hi", 1), "en", None).text)
print([name for name in ("hassil", "yaml", "unicode_rbnf", "rapidfuzz") if name in sys.modules])
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.splitlines() == ["Hi", "[]"], result.stderr


@pytest.mark.parametrize("said", ["ちょっと上げて", "上げて", "ちょっと待って", "ストップして"])
def test_a_polite_entry_is_tried_before_anything_is_taken_off(lists, said):
    entries = ["ちょっと上げて", "上げて", "ちょっと待って", "ストップして"]
    listed = lists(phrases="\n".join(f"{entry}ください" for entry in entries))
    assert listed.phrase(said) == f"{said}ください"


@pytest.mark.parametrize(
    ("heard", "phrase"),
    [
        ("停止してください。", "停止"),
        ("コーヒーをもらえますか?", "コーヒー"),
        ("お水お願いします", "お水をください"),
        ("コーヒーを", None),
        ("電気つけて", "電気をつけて"),
        ("こっち来て", "こっちへ来て"),
        *((text, None) for text in ("はなして", "停止した", "コーヒーです?", "お水", "5度上げて")),
    ],
)
def test_what_follows_a_noun_may_be_said_otherwise(lists, heard, phrase):
    entries = "停止 コーヒー お水をください 電気をつけて こっちへ来て 花 5度に上げて"
    assert lists(phrases=entries.replace(" ", "\n")).phrase(heard) == phrase


def test_a_reply_that_is_said_as_a_question_confirms_nothing(lists):
    listed = lists(phrases="はい\n大丈夫\n止まって\nなんで？")
    said = ["はい。", "はい?", "大丈夫？", "止まって?", "なんで?"]
    assert list(map(listed.phrase, said)) == ["はい", None, None, "止まって", "なんで？"]


@pytest.mark.parametrize("phrases", ["はい\nはい？", "はい？\nはい"])
def test_a_reply_and_its_question_can_be_two_commands(lists, phrases):
    assert list(map(lists(phrases=phrases).phrase, ["はい。", "はい?"])) == ["はい", "はい？"]


def test_a_reading_that_may_be_another_command_is_told_of(lists):
    [notice] = lists(phrases="止まって,とまって\nyes,no").interpreter.notices
    assert notice.startswith("'yes' is listened for as 'no'")


def test_the_reading_keeps_a_minus(lists):
    assert lists(phrases="止まって").hear("-25度にして").reading.startswith("マイナス")
