from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.emotion.model import Description, Fitting
from kowairo.training.corpora.corpus import Example
from kowairo.training.corpora.manifest import Clip
from kowairo.training.emotion.search import COMBINATIONS, search
from kowairo.training.evaluation import metrics
from kowairo.training.evaluation.folds import fold_names, splits
from kowairo.training.evaluation.predictions import cross_validate


def test_ccc_by_hand():
    # Variances 2/3 and 8/3, covariance 4/3, means 2 apart.
    found = metrics.ccc(np.array([[1.0], [2], [3]]), np.array([[2.0], [4], [6]]))
    assert found == pytest.approx([4 / 11])


def test_intervals_resample_speakers_not_utterances():
    values, speakers = np.repeat([0.0, 1.0], 500), np.repeat(["a", "b"], 500)
    assert metrics.intervals(lambda rows: {"x": values[rows].mean()}, speakers) == {"x": [0, 1]}


@given(st.integers(2, 5), st.integers(2, 7))
def test_every_row_is_tested_once_on_a_new_speaker_and_sentence(speakers, sentences):
    names = np.repeat(list("abcde"[:speakers]), sentences)
    words = np.tile([f"text {n}" for n in range(sentences)], speakers)
    parts = splits(names, np.where(names == "a", np.char.upper(words), words))
    assert (sum(test for _, test in parts) == 1).all()
    for train, test in parts:
        assert not {*names[train], *words[train]} & {*names[test], *words[test]}


@pytest.mark.parametrize(("second", "warnings"), [("aiko", 1), ("mari", 0)])
def test_a_name_in_two_corpora_may_be_one_person_in_two_folds(caplog, second, warnings):
    rows = (("monday", "aiko"), ("monday", "ken"), ("tuesday", second))
    fold_names([Example(Clip(Path(), speaker), corpus) for corpus, speaker in rows], "speaker")
    assert ["aiko" in message for message in caplog.messages] == [True] * warnings


def with_targets_reversed(data, speaker):
    examples = [
        replace(example, target=tuple(-value for value in example.target))
        if example.clip.speaker == speaker
        else example
        for example in data.examples
    ]
    return replace(data, examples=examples)


def test_cross_validation_learns_and_does_not_look_at_the_test_fold(paced):
    parts, ann = splits(fold_names(paced.examples, "speaker")), paced.speakers == "ann"
    design = Description(fitting=Fitting(dimensions=16))
    estimates = cross_validate(paced, design, parts).points
    assert (metrics.ccc(estimates, paced.targets) > 0.6).all()
    changed = cross_validate(with_targets_reversed(paced, "ann"), design, parts).points
    assert changed[ann] == pytest.approx(estimates[ann])
    assert changed[~ann] != pytest.approx(estimates[~ann], abs=0.05)


def test_the_search_matches_cross_validation_and_nests_its_choice(paced):
    folds, ann = fold_names(paced.examples, "speaker"), paced.speakers == "ann"
    outcome = search(paced, Fitting(), folds)
    assert len({tuple(each.items()) for each in COMBINATIONS}) == len(outcome.estimates) == 243
    best = dict(
        zip(COMBINATIONS[0], ["subtraction", "none", "division", "none", "none"], strict=True)
    )
    expected = cross_validate(paced, Description(), splits(folds)).points
    assert np.abs(outcome.estimates[COMBINATIONS.index(best)] - expected).mean() < 0.05
    changed = search(with_targets_reversed(paced, "ann"), Fitting(), folds)
    assert (changed.nested[ann] == outcome.nested[ann]).all()
    assert (changed.nested[~ann] != outcome.nested[~ann]).any()
