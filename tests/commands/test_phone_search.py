import itertools

import numpy as np
import pytest

from kowairo.commands.automaton import Automaton
from kowairo.commands.grammar import Option, Options, Series, sentence
from kowairo.commands.phone_network import PHONES
from kowairo.commands.phone_scores import HeardPhones
from kowairo.commands.phone_search import likeliest_sentences
from kowairo.language.pronunciation import pronouncer

PARTS = [("あか", "あお", "おおい", "しろ"), ("", "の"), ("はこ", "たこ", "かご", "かんな")]


def tree(parts):
    return Series(tuple(Options(list(map(Option, texts)), "ja") for texts in parts))


def heard(sound, seed=0, doubt=0.0):
    """Each phone for one frame between blanks, with scores that are off by `doubt`."""
    columns = [0, *(n for phone in sound for n in (PHONES.index(phone), 0))]
    scores = 7 * np.eye(len(PHONES))[columns]
    scores += np.random.default_rng(seed).normal(0, doubt, scores.shape)
    return HeardPhones(scores - np.logaddexp.reduce(scores, 1, keepdims=True))


def search(root, phones):
    found = likeliest_sentences(Automaton(root, "sound"), phones.frames)
    return [sentence(passed).text for passed in found]


@pytest.mark.parametrize("seed", range(12))
def test_the_search_agrees_with_scoring_every_sentence(seed):
    texts = list(map("".join, itertools.product(*PARTS)))
    sounds = list(map(pronouncer("ja").of, texts))
    phones = heard(sounds[seed * 5 % len(sounds)], seed, doubt=2.5)
    assert search(tree(PARTS), phones)[0] == texts[np.argmax(phones.fits(sounds))]


def test_a_number_is_found_when_its_counter_cuts_it_short():
    root = tree([list(map(str, range(1, 13))), ["階"]])
    for text, sound in (("1階", "iQkai"), ("6階", "roQkai"), ("10階", "zyuQkai"), ("2階", "nikai")):
        assert search(root, heard(sound))[0] == text


def test_a_room_number_is_found_digit_by_digit():
    root = tree([list(map(str, range(200, 400))), ["号室"]])
    for text in ("215号室", "302号室", "260号室"):
        assert search(root, heard(pronouncer("ja").of(text)))[0] == text


def test_other_speech_finds_nothing():
    assert search(tree(PARTS), heard("kyoowaiiteNkidesunemainitiatuidesune")) == []
