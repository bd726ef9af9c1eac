import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.commands.keyword_history import KeywordHistory, Spotted, occurs_in


def word(start, end, text="止まって"):
    return Spotted(text, 0.9, start, end)


@given(st.floats(0.35, 0.7), st.sets(st.sampled_from(range(1, 16, 2))), st.randoms())
def test_five_sayings_give_five_events_although_windows_are_skipped(period, skipped, random):
    history, events = KeywordHistory(), 0
    for look in sorted(set(range(18)) - skipped):
        end = 0.288 * look
        starts = [n * period - (end - 1.4) for n in range(5)]
        heard = [
            word(start + random.uniform(-0.05, 0.05), start + period + random.uniform(-0.05, 0.05))
            for start in starts
            if 0 <= start <= 1.4 - period
        ]
        events += len(history.new(heard, end, 1.4))
    assert events == 5


def test_one_saying_is_not_reported_again_in_another_language():
    history = KeywordHistory()
    assert history.new([word(0.3, 0.7, "stop")], 1.0, 1.0)
    assert not history.new([word(0.1, 0.5, "ストップ")], 1.2, 1.0)


def test_a_doubted_keyword_does_not_hide_a_sure_one_that_is_then_reported_once():
    history, sure = KeywordHistory(), Spotted("止まって", 0.99, 0.3, 0.9)
    assert history.new([Spotted("stop", 0.6, 0.3, 0.7)], 0.75, 0.75)
    assert history.new([sure], 1.0, 1.0) == [sure]
    assert not history.new([sure], 1.2, 1.2)


def test_a_longer_keyword_follows_the_one_that_it_begins_with():
    history = KeywordHistory()
    assert history.new([word(0.3, 0.6, "help")], 1.0, 1.0)
    longer = word(0.1, 0.7, "help me")
    assert history.new([word(0.1, 0.4, "help"), longer], 1.2, 1.0) == [longer]


@pytest.mark.parametrize(
    ("keyword", "text", "occurs"),
    [
        ("止まって", "ここで止まってください。", True),
        ("止まって", "止まります", False),
        ("ストップ", "すとっぷ、と言ってください", True),
        ("stop", "Say ＳＴＯＰ to halt me.", True),
        ("stop", "I have stopped.", True),
        ("smart mirror", "I am a smart-mirror", True),
        ("go", "Good morning", False),
        ("alexa", "私はAlexaです", True),
        ("!", "Hello!", False),
    ],
)
def test_whether_the_robot_says_a_keyword(keyword, text, occurs):
    assert occurs_in(keyword, text) is occurs
