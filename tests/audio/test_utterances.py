import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kowairo.audio.utterances import Cutter, Utterance, whole_utterance
from kowairo.config import Settings
from kowairo.interfaces import RATE
from kowairo_plugins.silero import Silero
from support.speech import hush, say, talk

DETECTOR = Silero()
SENTENCES = (
    "昨日の会議はとても長かったですね",
    "駅前に新しいお店ができたそうです",
    "週末は家族と山へ行く予定なんです",
    "この資料を午後までに届けてください",
)


def cut(samples, size=RATE, **options):
    cutter, cuts = Cutter(DETECTOR, Settings(**options)), []
    for start in range(0, len(samples), size):
        cuts += cutter.push(samples[start : start + size])
    return [item for item in cuts + cutter.finish() if isinstance(item, Utterance)]


def nonstop(seconds, turn=0):
    """One voice that never pauses for long."""
    sentences = [np.trim_zeros(say(text) * (np.abs(say(text)) > 1e-3)) for text in SENTENCES]
    return np.resize(np.concatenate(sentences[turn:] + sentences[:turn]), seconds * RATE)


@pytest.mark.parametrize("word", ["すみません", "ひとつください", "ふたつです", "止まって"])
def test_no_first_syllable_is_lost(word):
    samples = talk(word)
    [utterance] = cut(samples)
    assert np.square(utterance.samples).sum() > 0.9999 * np.square(samples).sum()
    assert np.abs(utterance.samples[:800]).max() < 0.005


@settings(max_examples=10)
@given(st.integers(100, 40_000))
def test_block_size_makes_no_difference(size):
    samples = talk("はい", "こんにちは")
    found, expected = cut(samples, size), cut(samples)
    assert [(u.start, u.end) for u in found] == [(u.start, u.end) for u in expected]
    assert len(found) == 2
    assert np.array_equal(found[1].samples, expected[1].samples)


def test_the_length_cap_loses_no_audio():
    speech = nonstop(45)
    found = cut(speech, max_utterance_s=8)
    assert len(found) >= 6
    assert all(u.end - u.start <= 8.01 and not u.rejection for u in found)
    assert np.array_equal(np.concatenate([u.samples for u in found])[: len(speech)], speech)


def test_whole_spans_all_the_speech_and_rejects_silence():
    utterance = whole_utterance(talk("はい", "いいえ", gap=2), DETECTOR, Settings())
    assert utterance.end - utterance.start > 2.5
    assert whole_utterance(hush(2), DETECTOR, Settings()).rejection == "not_speech"


def test_a_quiet_speaker_in_a_quiet_room_is_heard_after_a_loud_one():
    samples = np.concatenate([talk(*SENTENCES), talk(*SENTENCES * 4) / 30])
    assert [u.rejection for u in cut(samples)] == [None] * 20


def test_background_talk_is_ignored_and_the_near_talker_is_not():
    babble = nonstop(75) + nonstop(75, 2)
    echo = hush(0.4) * np.exp(-np.arange(6400) / 1200)
    echo[0] = 1.5 * np.linalg.norm(echo)
    room = np.convolve(babble, echo)[: len(babble)].astype(np.float32)
    word = say("会議室はどこですか")
    room *= word.std() / room.std() * 10 ** (-15 / 20)
    room[60 * RATE :][: len(word)] += word

    def late(**options):
        return [u for u in cut(room, **options) if u.start > 25 and not u.rejection]

    [talker] = late()
    assert 60 < talker.start < talker.end < 60.2 + len(word) / RATE
    assert sum(u.end - u.start for u in late(gate=False)) > 10
    afterwards = np.concatenate([room, hush(4), talk("こんにちは") / 30])
    assert cut(afterwards)[-1].start > 79


def test_min_level_is_a_fixed_gate():
    samples = np.concatenate([talk("こんにちは") / 10, talk("こんにちは")])
    assert len(cut(samples)) == 2
    assert [u.start > 2 for u in cut(samples, min_level_db=-25)] == [True]


def broken_off(before, after, **options):
    """What is cut from `after`, when the stream broke off between the two."""
    cutter = Cutter(DETECTOR, Settings(**options))
    cutter.push(before)
    cutter.interrupt("fault")
    return cutter.push(after) + cutter.finish()


def test_no_keyword_from_before_a_break_is_searched_for_after_it():
    assert broken_off(nonstop(1), hush(1), keywords="keywords.txt") == []


@pytest.mark.parametrize(("silence_s", "fragment"), [(0, True), (0.5, False)])
def test_speech_that_is_under_way_after_a_break_is_a_fragment(silence_s, fragment):
    after = np.concatenate([np.zeros(int(silence_s * RATE), np.float32), nonstop(2)[RATE:]])
    cuts = broken_off(hush(1), after)
    assert [item.fragment for item in cuts if isinstance(item, Utterance)] == [fragment]
