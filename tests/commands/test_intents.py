import hassil
import pytest
import yaml
from hassil.sample import sample_intents

from kowairo.errors import KowairoError

JAPANESE = """
language: ja-JP
intents:
  Go:
    data:
      - sentences: ["{floor}階(に|へ)行って", "{room}に行って"]
      - sentences: [帰って]
        slots: {floor: 1}
  Move:
    data:
      - sentences: ["{distance}cm進んで", "{code}番を呼んで", "{degrees}度にして"]
lists:
  floor:
    range: {from: 1, to: 10}
  room:
    values: [食堂, {in: "(お手洗い|トイレ)", out: toilet}, 小鳥遊研究室]
  distance:
    range: {from: 0, to: 20, fractions: halves, multiplier: 0.01}
  code:
    range: {from: 1, to: 1000000}
  degrees:
    range: {from: -10, to: 10, step: 5}
"""
ENGLISH = """
language: en
intents:
  Light:
    data:
      - sentences:
          - "<turn> ({state};the {room} light[s])"
          - "dim [the {room}] to {10..30,10:level}%"
          - "paint it {colour} [{colour}]"
expansion_rules:
  turn: (turn|switch)
lists:
  state:
    values: [on, off]
  room:
    values: [hall, {in: "room (two|b)", out: 2}, 7]
  colour:
    values: [red, "pale (blue|green)"]
skip_words: [for goodness sake]
"""


@pytest.fixture(scope="module")
def japanese(lists):
    return lists(intents=JAPANESE, words="小鳥遊,たかなし", phrases="帰って")


@pytest.mark.parametrize(
    ("heard", "intent"),
    [
        ("3階に行って", ("Go", {"floor": 3})),
        ("3外に行って", ("Go", {"floor": 3})),
        ("一回へ行ってください", ("Go", {"floor": 1})),
        ("誤解に行って", ("Go", {"floor": 5})),
        ("えっと、トイレに行って", ("Go", {"room": "toilet"})),
        ("高梨研究室に行って", ("Go", {"room": "小鳥遊研究室"})),
        ("帰って", ("Go", {"floor": 1})),
        ("1.5センチ進んで", ("Move", {"distance": 0.015})),
        ("15cm進んで", ("Move", {"distance": 0.15})),
        ("987654番を呼んで", ("Move", {"code": 987654})),
        ("二万三千五番を呼んで", ("Move", {"code": 23005})),
        ("-5度にして", ("Move", {"degrees": -5})),
        ("5度にして", ("Move", {"degrees": 5})),
        *(
            (text, None)
            for text in ("11階に行って", "地下3階に行って", "1.2センチ進んで", "7度にして")
        ),
        *((text, None) for text in ("20.5センチ進んで", "1000001番を呼んで", "受付に行って")),
    ],
)
def test_slots_by_sound(japanese, heard, intent):
    assert japanese.intent(heard) == intent


def test_a_sentence_of_both_files_gives_both(japanese):
    command = japanese.hear("帰ってください").command
    assert (command.phrase, command.intent) == ("帰って", "Go")


def test_a_template_may_be_unfinished_or_go_on(lists, japanese):
    assert japanese.hear("3階に").unfinished
    assert lists(intents=ENGLISH).hear("Paint it red.").extensible


@pytest.mark.parametrize(
    ("heard", "slots"),
    [
        ("Switch the hall lights off.", {"state": "off", "room": "hall"}),
        ("Turn on the room 2 light, for goodness sake!", {"state": "on", "room": 2}),
        ("dim the seven to twenty percent", {"room": 7, "level": 20}),
        ("Paint it pale green.", {"colour": "pale green"}),
        ("Paint it red, pale blue.", None),
        ("Dim to 25%.", None),
    ],
)
def test_the_parts_of_the_format(lists, heard, slots):
    assert lists(intents=ENGLISH).intent(heard) == (slots and ("Light", slots))


def test_every_sentence_gives_what_hassil_gives(lists):
    text = ENGLISH.replace("[on, off]", '["on", "off"]').replace(", 7]", "]").replace("%", "")
    text = text.replace(" [{colour}]", "").replace("{10..30,10:level}", "half")
    intents, ours = hassil.Intents.from_dict(yaml.safe_load(text)), lists(intents=text)
    sentences = [sentence for _, sentence in sample_intents(intents)]
    assert len(sentences) > 50
    for sentence in sentences:
        slots = {one.name: one.value for one in hassil.recognize(sentence, intents).entities_list}
        assert ours.intent(sentence) == ("Light", slots)


def test_a_template_is_not_expanded(lists):
    template = " ".join(["(red|green|blue|black|white|pink|grey|brown|gold|teal)"] * 30)
    listed = lists(intents=f'intents: {{Many: {{data: [{{sentences: ["{template}"]}}]}}}}')
    assert listed.intent("gold teal " * 15) == ("Many", {})
    assert listed.intent("gold teal " * 14) is None


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{state};", "{mode};", "{mode} is no list"),
        ("<turn>", "<flip>", "<flip> is no rule"),
        ("(turn|switch)", "a <turn>", "refers to itself"),
        ("light[s]", "light[s", "do not pair"),
        ("values: [on, off]", "wildcard: true", "`wildcard` is not supported"),
        ("values: [on, off]", "range: {from: 1}", "lacks `to:`"),
        ("values: [on, off]", "values: []", "state is empty"),
        ("    data:", "\tdata:", "line 5"),
        ("  room:", "  state:", "state is there twice"),
        ("language: en", "language: de", "add it to --language"),
        ("intents:", "commands:", "no `intents:`"),
        ("lists:", "lists:\n  far: {range: {from: 0.5, to: 2.5}}", "whole numbers"),
        ("lists:", "lists:\n  far: {range: {from: 0, to: 90, steps: 10}}", "no `steps:`"),
        ("lists:", "lists:\n  far: {values: [食堂、会議室]}", "several values"),
        ('"paint it {colour} [{colour}]"', "[please]", "quotation marks"),
    ],
)
def test_a_bad_file_names_the_cause(lists, old, new, cause):
    with pytest.raises(KowairoError, match=cause):
        lists(intents=ENGLISH.replace(old, new))


@pytest.mark.parametrize("name", ["value", "values", "data"])
def test_a_list_or_an_intent_may_be_named_like_a_key_of_the_format(lists, name):
    text = ENGLISH.replace("state", name).replace("Light", name)
    assert lists(intents=text).intent("Turn on the hall light.") == (
        name,
        {name: "on", "room": "hall"},
    )


@pytest.mark.parametrize("heard", ["Volume 50.", "Volume 50%.", "volume fifty percent"])
def test_an_optional_sign_may_be_left_out(lists, heard):
    text = 'language: en\nintents: {Set: {data: [{sentences: ["volume {0..100:n}[%| percent]"]}]}}'
    assert lists(intents=text).intent(heard) == ("Set", {"n": 50})


@pytest.mark.parametrize(
    ("template", "heard", "value"),
    [
        ("{n}kg運んで", "五キロ運んで", 5),
        ("{n}kg運んで", "5km運んで", None),
        ("{n}メートル進んで", "2メートル半進んで", 2.5),
        ("{n}分待って", "3分間だけ待って", 3),
        ("the {n}(st|nd|rd|th) floor", "The third floor.", 3),
        ("move {n} meters", "Move point five meters.", 0.5),
        ("move {n} meters", "Move half a meter.", 0.5),
        ("move {n} meters", "Move a meter and a half.", None),
        ("{n}階に来て", "一回来て", None),
        ("order {n} coffee", "Order number two coffee.", None),
        ("{n}度にして", "5度くらいにして", 5),
        ("table {n}", "Table number two.", 2),
        ("wake me at 7 {n}", "Wake me at 7:05.", 5),
    ],
)
def test_a_quantity_may_be_said_otherwise(lists, template, heard, value):
    text = f"""
    language: {"en" if template.isascii() else "ja"}
    intents: {{Do: {{data: [{{sentences: ["{template}"]}}]}}}}
    lists: {{n: {{range: {{from: -9, to: 20, fractions: halves}}}}}}
    """
    assert lists(intents=text).intent(heard) == (value and ("Do", {"n": value}))
