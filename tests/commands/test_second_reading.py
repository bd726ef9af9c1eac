"""English near misses, which the decoder reads again with the list's words in mind."""

import math
from dataclasses import replace

import numpy as np
import pytest

from kowairo.commands.acceptance import Rule
from kowairo.commands.glossary import Glossary
from kowairo.commands.grammar import Choice, Option, Options, Series
from kowairo.config import Settings
from kowairo.interfaces import load_plugin
from kowairo.training.commands.fitting import _regression
from support.speech import hush, say

INTENTS = """
language: en
intents:
  Order: {data: [{sentences: ["bring me a <detail> <detail> {meal} [with {side}]"]}]}
expansion_rules:
  detail: "[{size}|{crust}]"
lists:
  size: {values: [small, large]}
  crust: {values: [thin crust, deep dish]}
  meal: {values: [focaccia, pizza, calzone]}
  side: {values: [black olives, fresh basil]}
"""


@pytest.fixture(scope="module")
def slots(lists):
    whisper = load_plugin("recognizers", "whisper")(Settings(language="en"))
    interpreter = lists(intents=INTENTS).interpreter

    def slots(said, written):
        heard = whisper.transcribe(np.concatenate([hush(0.3), say(said, "en"), hush(0.2)]))
        command = interpreter.interpret(replace(heard, text=written), "en").command
        return command and command.slots

    return slots


def test_several_misheard_words_are_mended(slots):
    said = "bring me a large focaccia with fresh basil"
    found = slots(said, "Bring me a large for catcher with flesh basil.")
    assert found == {"size": "large", "meal": "focaccia", "side": "fresh basil"}


def test_a_transcript_that_seems_to_fill_a_slot_twice_is_still_weighed(slots):
    found = slots("bring me a large deep dish pizza", "Bring me a thin crush deep dish pizza.")
    assert found == {"size": "large", "crust": "deep dish", "meal": "pizza"}


def test_mending_one_word_does_not_excuse_an_unlisted_value(slots):
    said = "bring me a large focaccia with green olives"
    assert slots(said, "Bring me a large for catcher with green olives.") is None


def test_the_glossary_has_pairs_and_words_but_no_sentence():
    values = Options([Option("dark roast"), Option("a lot of oat milk"), Option("12")], "en")
    hint = Glossary(Series((values, values)), "de").hint("dark rose")
    assert hint == "dark roast, lot, milk, oat."


def test_of_many_terms_the_glossary_takes_those_like_the_transcript():
    names = [f"{a}{b}{c}um" for a in "bdfgk" for b in "aeiou" for c in "lmnrs"]
    root = Choice((Options(list(map(Option, [*names, "espresso"])), "en"),))
    hint = Glossary(root, "de").hint("an express oh")
    assert "espresso" in hint
    assert hint.count(",") < len(names) / 3


def test_a_rule_for_single_words_is_recovered_from_whole_commands():
    random, truth = np.random.default_rng(0), Rule(2.0, {"lead": 0.8})
    commands = [[{"lead": x} for x in random.normal(0, 3, n % 3 + 1)] for n in range(3000)]
    pairs = [(one, random.random() < truth.probability(*one)) for one in commands]
    # Wrong commands count half in the fit, so they are given twice.
    fitted = _regression(pairs + [pair for pair in pairs if not pair[1]], ["lead"])
    assert math.isclose(fitted.bias, 2, abs_tol=0.25)
    assert math.isclose(fitted.weights["lead"], 0.8, abs_tol=0.1)
