import numpy as np

from kowairo.service.input.dead_input import DeadInput


def seconds_until_reopening(zeros):
    zeros.seconds = 0.0
    return next(n for n in range(1, 999) if zeros.call_for_reopening(np.zeros(8, "f4"), 1.0))


def test_each_wait_is_longer_until_there_is_sound():
    zeros = DeadInput()
    assert [seconds_until_reopening(zeros) for _ in range(7)] == [31, 61, 121, 241, 481, 601, 601]
    assert (zeros.lasting, zeros.reopened) == (True, True)
    assert not zeros.call_for_reopening(np.ones(8, "f4"), 1.0)
    assert (zeros.lasting, zeros.reopened) == (False, False)
    assert seconds_until_reopening(zeros) == 31
