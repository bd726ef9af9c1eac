"""Commands in synthetic speech, through Whisper's decoder."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from kowairo.commands.acceptance import Rule, accepted
from kowairo.commands.automaton import Automaton
from kowairo.commands.grammar import Option, Options
from kowairo.commands.phone_scores import heard_phones
from kowairo.commands.rhymes import letter_probability
from kowairo.config import Settings
from kowairo.interfaces import load_plugin
from support.speech import hush, say

PHRASES = "止まって\n換気扇を回して\n音量を上げて\nロックして\n15m進んで\nlock the front door"
INTENTS = """
intents:
  Carry: {data: [{sentences: ["{shelf}番の棚に{goods}を運んで"]}]}
lists:
  shelf: {range: {from: 1, to: 20}}
  goods: {values: [台車, 軍手, 電池, 伝票]}
"""


@pytest.fixture(scope="module")
def transcribe():
    whisper = load_plugin("recognizers", "whisper")(Settings())

    def transcribe(text, language="ja"):
        stream = whisper.open()
        stream.feed(np.concatenate([hush(0.3), say(text, language), hush(0.2)]))
        return stream.finish()

    return transcribe


@pytest.fixture(scope="module")
def interpreter(lists):
    return lists(phrases=PHRASES, intents=INTENTS).interpreter


@pytest.mark.parametrize(
    ("said", "phrase", "slots"),
    [
        ("えっと、止まってください", "止まって", {}),
        ("換気扇を回して", "換気扇を回して", {}),
        ("3番の棚に軍手を運んで", None, {"shelf": 3, "goods": "軍手"}),
        ("12番の棚に台車を運んでください", None, {"shelf": 12, "goods": "台車"}),
    ],
)
def test_a_command_is_found_however_it_is_written(transcribe, interpreter, said, phrase, slots):
    command = interpreter.interpret(transcribe(said), "ja").command
    assert (command.phrase, command.slots) == (phrase, slots)
    assert 0.5 < command.confidence < 1


@pytest.mark.parametrize(
    "said",
    [
        *("止まらないで", "止まった", "音量を下げて", "ノックして", "1.5メートル進んで"),
        *("30番の棚に電池を運んで", "3番の棚に工具を運んで", "unlock the front door"),
    ],
)
def test_nothing_else_is_pressed_into_a_command(transcribe, interpreter, said):
    language = "en" if said.isascii() else "ja"
    assert interpreter.interpret(transcribe(said, language), language).command is None


@pytest.mark.parametrize(("said", "listed"), [("fifteen", "fifty"), ("sixty", "sixteen")])
def test_a_teen_is_not_taken_for_its_ten(transcribe, lists, said, listed):
    heard = transcribe(f"move forward {said} meters", "en")
    own, other = (lists(phrases=f"move forward {n} meters").interpreter for n in (said, listed))
    assert own.interpret(heard, "en").command
    assert other.interpret(heard, "en").command is None


@pytest.mark.parametrize(("said", "named"), [("コワイロ", True), ("怖いよ", False)])
def test_the_phones_tell_a_misheard_name_from_another_word(transcribe, lists, said, named):
    listener = lists(phrases="電気を消して", wake="コワイロ").interpreter
    assert listener.interpret(transcribe(f"{said}、電気を消して"), "ja").named == named


def test_the_search_finds_what_was_said_without_a_draft(transcribe):
    decoder = transcribe("薔薇を右に運んで").decoder
    texts = [f"{thing}を{way}に運んで" for thing in ("バラ", "机", "箱") for way in ("右", "左")]
    constraint = Automaton(Options(list(map(Option, texts)), "ja"), "written")
    found = decoder.search(constraint, "ja", "ぬぬぬぬぬぬぬぬ", [], "")
    best = max(found, key=lambda hypothesis: hypothesis.score)
    assert best.text == "バラを右に運んで"
    assert best.score == pytest.approx(decoder.score([best.text], "ja")[0], abs=1e-3)


def test_a_hint_helps_a_rare_word_only_if_it_was_said(transcribe):
    decoder = transcribe("bring us a focaccia", "en").decoder

    def hinted(word):
        return sum(decoder.token_scores([f"bring us a {word}"], "en", word)[0])

    assert hinted("focaccia") > decoder.score(["bring us a focaccia"], "en")[0] + 1
    assert hinted("focaccia") > hinted("marinara") + 5


@pytest.mark.parametrize(
    "garbled", ["寒い日の花に運転の本で", "100番の棚に軍手を運んで", "3番の棚に"]
)
def test_the_phones_find_a_command_behind_a_garbled_transcript(transcribe, interpreter, garbled):
    transcript = replace(transcribe("3番の棚に軍手を運んで"), text=garbled, confidence=0.5)
    assert interpreter.interpret(transcript, "ja").command.slots == {"shelf": 3, "goods": "軍手"}


def test_the_phones_do_not_mend_a_number_into_one_that_was_not_said(transcribe, interpreter):
    garbled = replace(transcribe("43番の棚に電池を運んで"), text="13番の花に電池を運んで")
    assert interpreter.interpret(replace(garbled, confidence=0.5), "ja").command is None


def test_the_beginning_of_a_command_stays_unfinished(transcribe, interpreter):
    result = interpreter.interpret(replace(transcribe("換気扇を"), text="換気扇を"), "ja")
    assert (result.command, result.unfinished) == (None, True)


def test_a_name_that_the_transcript_lacks_is_heard_only_if_it_was_said(transcribe, lists):
    interpreter = lists(wake="computer", phrases="open the window").interpreter
    for said, named in (("computer, open the window", True), ("open the window", False)):
        transcript = replace(transcribe(said, "en"), text="Open the window.")
        assert interpreter.interpret(transcript, "en").named == named


def test_one_interpreter_serves_several_threads(lists):
    listed = lists(intents=INTENTS)
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(listed.intent, [f"{n}番の棚に電池を運んで" for n in range(1, 21)])
    assert [slots["shelf"] for _, slots in found] == list(range(1, 21))


def test_a_letter_must_lead_those_that_rhyme_with_it():
    class Torn:
        def score(self, texts, language):
            return [-1.0 if text[-1] in "BD" else -9.0 for text in texts]

    assert (
        letter_probability("room B", "en", Torn())
        < 0.5
        < letter_probability("room D", "en", Torn())
    )
    assert letter_probability("Bedroom A", "en", Torn()) == 1


def test_of_two_likely_commands_neither_is_taken():
    rule = Rule(0.0, {"lead": 1.0}, 0.8)

    def choice(*probabilities):
        claims = [[{"lead": math.log(p / (1 - p)), "japanese": 1.0}] for p in probabilities]
        return accepted(claims, lambda kind: rule)

    assert choice(0.3, 0.9) == (1, pytest.approx(0.9))
    assert choice(0.85, 0.99)[0] == 1
    assert choice(0.85, 0.9) is choice(0.7) is None


def test_the_phone_network_hears_a_word_that_does_not_exist(transcribe):
    heard = heard_phones(transcribe("ぱにょくてざる").decoder, "ja").likeliest
    assert Levenshtein.distance(heard, "panyokutezaru") <= 3
