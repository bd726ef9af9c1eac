from kowairo.service.input.mute import Mute, RobotSpeech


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


def test_the_robot_s_text_lasts_as_long_as_its_lease():
    robot = RobotSpeech()
    robot.announce(0, 2, "止まってください", echo=0.2)
    robot.announce(1, 2, None, echo=0.2)
    robot.announce(2, 0, None, echo=0.2)
    assert robot.text_since(1.5) == "止まってください"
    assert (robot.covers(2.1, 2.1), robot.covers(2.3, 9)) == (True, False)
    robot.announce(5, 2, None, echo=0.2)
    assert robot.text_since(5.5) == ""


def test_a_sentence_may_still_echo_after_the_next_is_announced():
    robot = RobotSpeech()
    robot.announce(0, 2, "止まって", echo=0.2)
    robot.announce(1, 2, "はい", echo=0.2)
    assert (robot.text_since(0.8), robot.text_since(1.3)) == ("止まって\nはい", "はい")
