import pytest

from kowairo.language.wordings import Wordings


@pytest.mark.parametrize(
    ("language", "text", "last"),
    [
        ("en", "Turn left, actually, turn right.", "turn right."),
        ("en", "Turn left. Actually stop.", "stop."),
        ("en", "Don't turn left, I mean, stop.", "stop."),
        ("en", "Turn left, I meant turn right.", "turn right."),
        ("ja", "3階、やっぱり5階に行って", "5階に行って"),
        ("en", "Don't actually turn on the light.", None),
        ("en", "Does the bus actually stop?", None),
        ("ja", "電車がやっぱり止まって", None),
    ],
)
def test_an_adverb_within_a_sentence_corrects_nothing(language, text, last):
    assert Wordings(language).corrected(text) == last


@pytest.mark.parametrize("text", ["Don't, actually, stop.", "Do not, I mean, turn left."])
def test_a_correction_does_not_part_a_negation_from_its_verb(text):
    assert Wordings("en").corrected(text) is None


def test_a_word_may_belong_to_the_command_or_to_its_ending():
    cores = [wording.core for wording in Wordings("en").of("Turn right now.")]
    assert cores == ["Turn right now.", "Turn right", "Turn"]
