import pytest

from kowairo.language.wordings import Wordings


def test_a_word_may_belong_to_the_command_or_to_its_ending():
    cores = [wording.core for wording in Wordings("en").of("Turn right now.")]
    assert cores == ["Turn right now.", "Turn right", "Turn"]


@pytest.mark.parametrize(
    "text",
    [
        *("止まって頂きたいです", "止まって頂いてもよろしいですか", "止まってほしいんですけれども"),
        *("止まっていただけると助かります", "止まってくださいな", "止まってお願い致します"),
        *("止まってください。よろしくお願いします。", "止まってください、ありがとう"),
        *("すみませんけれども止まって", "恐れ入ります、止まってください", "失礼ですが、止まって"),
        *("すいませーん、今すぐ止まって", "こんにちは、一旦止まって", "いや、止まってってば"),
        *("No, stop.", "Sorry to bother you, but would you be able to stop right away"),
        *("Alright, stop.", "Stop, thank you very much.", "Stop, if you don't mind."),
        *("Do me a favor and stop.", "I was wondering if you could stop."),
    ],
)
def test_a_polite_request_has_its_command_as_its_core(text):
    core = Wordings("en" if text.isascii() else "ja").of(text)[-1].core
    assert core.lower().rstrip(".") in ("止まって", "stop")


@pytest.mark.parametrize("text", ["止まってくれてありがとう", "止まって、すみません"])
def test_thanks_or_an_apology_for_a_deed_is_no_request(text):
    assert "止まって" not in [wording.core for wording in Wordings("ja").of(text)]


@pytest.mark.parametrize(
    ("language", "text"), [("ja", "5度にして、-5度にして"), ("en", "Twenty twenty.")]
)
def test_another_sign_or_a_longer_number_is_no_repeat(language, text):
    assert [wording.core for wording in Wordings(language).of(text)] == [text]


def test_maybe_softens_a_request_but_not_an_answer():
    assert Wordings("en").of("Could you maybe stop")[-1].core == "stop"
    assert Wordings("en").of("Maybe yes")[-1].core == "Maybe yes"


@pytest.mark.parametrize(
    ("language", "text", "core"),
    [
        ("ja", "3階、3階に行って", "3階に行って"),
        ("ja", "止まってください、お願い、止まって", "止まって"),
        ("ja", "1.1メートル", "1.1メートル"),
        ("en", "Open the, uh, open the door.", "open the door."),
        ("ja", "十、十五分", "十、十五分"),
        ("en", "Don't, don't stop.", "don't stop."),
    ],
)
def test_a_false_start_is_taken_off(language, text, core):
    assert Wordings(language).of(text)[-1].core == core


@pytest.mark.parametrize(
    "text",
    [
        *("止まってや", "止まってな", "止まってんか", "止まってくれへん?", "止まってもらえへんか"),
        *("すまんが止まってくれんかのう", "早く止まって", "もう止まって", "危ない、止まって"),
        *("止まって、今すぐ", "Whoa, stop.", "Wait, stop immediately."),
    ],
)
def test_an_urgent_or_regional_request_has_its_command_as_its_core(text):
    core = Wordings("en" if text.isascii() else "ja").of(text)[-1].core
    assert core.lower().rstrip(".") in ("止まって", "stop")


@pytest.mark.parametrize(
    "text",
    [
        *("早く歩いて", "速く走って", "早く起きて", "早く座席まで歩いて", "もうちょっと開けて"),
        *("止まってくれへん", "止まってな?", "止まってほしい?", "はい、いいえ"),
        *("Right now.", "Yeah, right.", "Just left.", "Oh no!", "Wait for me."),
    ],
)
def test_a_word_that_carries_meaning_is_not_taken_off(text):
    wordings = Wordings("en" if text.isascii() else "ja").of(text)
    assert [one.core for one in wordings if one.core] == [text]
