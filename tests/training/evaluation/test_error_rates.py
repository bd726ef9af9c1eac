import pytest

from kowairo.training.evaluation.error_rates import error_rates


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
