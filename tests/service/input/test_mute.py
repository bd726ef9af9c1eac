from kowairo.service.input.mute import Mute


def test_a_mute_covers_capture_time_and_the_echo():
    mute = Mute()
    mute.begin(10, None, echo=0.2)
    assert not mute.covers(9, 9.9)
    assert mute.covers(5000, 5000)
    mute.end(20, echo=0.2)
    assert mute.covers(15, 15)  # audio from then may still be in a buffer
    assert mute.covers(20.1, 20.3)
    assert not mute.covers(20.2, 21)


def test_a_lease_runs_out_unless_renewed():
    mute = Mute()
    mute.begin(0, 2, echo=0)
    mute.begin(1, 2, echo=0)
    assert [mute.covers(at, at) for at in (0.5, 2.5, 3.5)] == [True, True, False]
