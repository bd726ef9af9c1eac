import numpy as np

from kowairo.audio.levels import level_db
from kowairo.interfaces import RATE
from kowairo.training.turns.pauses import silences
from kowairo.training.turns.scenes import room_sound
from support.speech import hush, talk


def test_a_pause_and_the_end_are_cut_alike():
    samples = talk("明日の会議は", "三階で行います", gap=0.1)
    pause, end = silences(samples, "明日の会議は三階で行います。")
    assert (pause.final, end.final) == (False, True)
    assert RATE < len(pause.samples) < 2 * RATE < len(end.samples)
    assert all(level_db(found.samples[-RATE // 10 :]) < -55 for found in (pause, end))


def test_a_pause_between_two_sentences_is_left_out():
    found = silences(talk("わかりました", "行きましょう"), "わかりました。行きましょう。")
    assert [silence.final for silence in found] == [True]


def test_the_rooms_sound_has_the_level_of_the_room_and_not_of_digital_silence():
    samples = np.concatenate([np.zeros(RATE, np.float32), talk("こんにちは")])
    assert abs(level_db(room_sound(samples, RATE)) - level_db(hush(1))) < 6
