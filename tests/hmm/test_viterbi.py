import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.hmm import graph
from kowairo.hmm.model import AcousticModel, Phone, Scorer
from kowairo.hmm.viterbi import align, search
from support.acoustic import random_model

NAMES = ("silB", "silE", "sp", "a", "i")
WORDS = [("a",), ("a", "i"), ("i",)]


def tiny(seed):
    """Phones of one state, but for "a": it has two, and may skip either."""
    random, base = np.random.default_rng(seed), random_model(NAMES, 1)
    phones = {}
    for number, name in enumerate(NAMES):
        size = 4 if name == "a" else 3
        moves = np.triu(random.uniform(0.1, 1, (size, size)))
        moves[0, [0, -1]] = 0
        moves /= moves.sum(axis=1, keepdims=True)
        phones[name] = Phone(tuple(range(3 * number, 3 * number + size - 2)), moves)
    return AcousticModel(phones, base.weights, base.means, base.variances)


def every_path(model, names, likelihoods):
    """(score, states) of each way through the phones `names`, straight from their matrices."""

    def onward(frame, place, row):
        if place == len(names):
            yield from [(0.0, ())] * (frame == len(likelihoods))
            return
        phone = model.phones[names[place]]
        *inner, leave = phone.transitions[row, 1:]
        if leave:
            yield from ((s + math.log(leave), p) for s, p in onward(frame, place + 1, 0))
        for target, chance in enumerate(inner if frame < len(likelihoods) else ()):
            state = phone.states[target]
            for score, path in onward(frame + 1, place, target + 1) if chance else ():
                yield score + math.log(chance) + likelihoods[frame, state], (state, *path)

    return onward(0, 0, 0)


def framed(units, frames):
    """Each phone sequence of `units` between the silences, with up to two pauses each side."""
    for before, after in itertools.product(range(2), repeat=2):
        names = ["silB", *["sp"] * before, *itertools.chain(*units), *["sp"] * after, "silE"]
        if len(names) <= frames:
            yield names


def heard(seed, frames):
    return np.random.default_rng(seed).normal(0, 3, (frames, 15)).astype(np.float32)


@given(st.integers(0, 9999), st.integers(2, 5), st.sampled_from([0.0, -2.0]))
def test_a_word_loop_equals_brute_force(seed, frames, penalty):
    model, likelihoods = tiny(seed), heard(seed, frames)
    best, words = max(
        (score + penalty * len(said), said)
        for count in range(frames - 1)
        for units in itertools.product([*WORDS, ("sp",)], repeat=count)
        for said in [[WORDS.index(unit) for unit in units if unit in WORDS]]
        for names in framed(units, frames)
        for score, _ in every_path(model, names, likelihoods)
    )
    path = search(graph.word_loop(model, WORDS, penalty), likelihoods)
    assert path.score == pytest.approx(best, abs=1e-3)
    assert [WORDS[n] for n in path.labels] == [WORDS[n] for n in words] or penalty == 0


@given(st.integers(0, 9999), st.integers(4, 8))
def test_alignment_and_phrase_lists_equal_brute_force(seed, frames):
    model, likelihoods = tiny(seed), heard(seed, frames)
    best = [
        max(path for names in framed([w], frames) for path in every_path(model, names, likelihoods))
        for w in WORDS
    ]
    assert tuple(align(graph.sentence(model, WORDS[1]), likelihoods)) == best[1][1]
    path = search(graph.phrase_list(model, WORDS), likelihoods)
    assert path.score == pytest.approx(max(best)[0], abs=1e-3)
    assert path.labels.tolist() == [best.index(max(best))]


def test_speech_too_short_for_its_sentence_has_no_alignment():
    assert len(align(graph.sentence(tiny(0), ("a", "i")), heard(0, 3))) == 0


def test_a_beam_that_prunes_every_ending_is_widened():
    likelihoods = heard(1, 40)
    likelihoods[:, 3] = -500  # the closing silence
    assert search(graph.sentence(tiny(0), ("a",)), likelihoods, beam=1).score > -math.inf


def test_likelihoods_are_those_of_the_mixtures():
    model = random_model(NAMES, 4)
    means = np.array([model.means / 8, model.means])
    frames = np.random.default_rng(0).normal(0, 1, (100, 25)).astype(np.float32)
    squares = (frames[None, :, None, None] - means[:, None]) ** 2 / model.variances
    logs = np.log(model.weights) - (squares + np.log(2 * np.pi * model.variances)).sum(-1) / 2
    assert Scorer(model, means)(frames) == pytest.approx(np.logaddexp.reduce(logs, -1), abs=0.01)
