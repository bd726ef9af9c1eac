from pathlib import Path
from types import SimpleNamespace

import pytest

from kowairo.training.corpora.corpus import Example
from kowairo.training.corpora.manifest import Clip
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.evaluation.error_rates import error_rates
from kowairo.training.evaluation.summary import recognition_figures


def test_insertions_lower_accuracy_but_not_correct():
    pairs = [("Open the door.", "open the the door"), ("Turn left now", "turn right")]
    assert error_rates(pairs, "en") == {
        "utterances": 2,
        "words": 6,
        "word_correct": pytest.approx(4 / 6),
        "word_accuracy": pytest.approx(3 / 6),
        "character_error": pytest.approx((3 + 7) / 22),
    }


def test_japanese_words_are_compared_by_sound():
    rates = error_rates([("猫が鳴く。", "ネコが泣く")], "ja")
    assert (rates["words"], rates["word_accuracy"], rates["character_error"]) == (3, 1, 3 / 4)


@pytest.mark.parametrize("choice", ["ja,en", "auto"])
def test_a_text_without_a_language_is_cut_into_words_by_its_script(choice):
    texts = ("猫が鳴く", "Open the door")
    examples = [Example(Clip(Path(), text=text, language=choice), "mine") for text in texts]
    heard = [SimpleNamespace(text=text, heard=True) for text in texts]
    figures = recognition_figures(Dataset(examples, heard))
    assert {language: each["words"] for language, each in figures.items()} == {"ja": 3, "en": 3}
