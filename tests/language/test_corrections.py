import pytest

from kowairo.language.corrections import correction

COMMANDS = ("turn left", "go to the lobby", "i am done", "3階に行って", "明日の天気を教えて")


def replacement(text):
    def begins_a_command(start):
        return bool(start) and any(one.startswith(start.lower()) for one in COMMANDS)

    made = correction(text, "en" if text.isascii() else "ja")
    return made.replacement if made and made.takes_back(begins_a_command) else None


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Turn left, actually, turn right.", "turn right."),
        ("Turn left. Actually stop.", "stop."),
        ("Turn left, I meant turn right.", "turn right."),
        ("Turn left, oh no, turn right.", "turn right."),
        ("Go to the cellar, I mean, stop.", "stop."),
        ("No, turn right.", "turn right."),
        ("3階、やっぱり5階に行って", "5階に行って"),
        ("3階、ごめん、4階に行って", "4階に行って"),
        ("13階、いや5階に行って", "5階に行って"),
        ("踊って、あ、違う、止まって", "止まって"),
        ("紅茶じゃなくてコーヒー", "コーヒー"),
    ],
)
def test_a_try_at_a_command_is_taken_back(text, last):
    assert replacement(text) == last


@pytest.mark.parametrize(
    "text",
    [
        *("Don't actually turn on the light.", "Does the bus actually stop?", "No, thank you."),
        *("If I say no, stop.", "When he says sorry, stop.", "He said, no, stop."),
        *("If it rains, actually, go home.", "I waited, sorry, go home."),
        *("Don't, actually, stop.", "Do not, I mean, turn left."),
        *(
            "電車がやっぱり止まって",
            "そうはいえ、帰って",
            "昨日やっぱり帰って",
            "明日、やっぱり帰って",
        ),
        *("疲れて、やっぱり帰って", "5分後に、やっぱり10分待って", "違う曲をかけて"),
    ],
)
def test_a_story_a_condition_or_a_negation_is_not(text):
    assert replacement(text) is None
