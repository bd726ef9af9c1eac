import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kowairo.audio.keyword_windows import HOP, LENGTH, KeywordWindows
from kowairo.audio.segmenter import LEAD
from kowairo.interfaces import FRAME


def looks(speech, windows=None):
    """Each look as its first frame, its last frame and whether it is at a pause."""
    windows = windows or KeywordWindows()
    steps = (windows.step(np.full(FRAME, n, np.float32), s) for n, s in enumerate(speech))
    return [(w.samples[0], w.samples[-1], w.paused) for w in steps if w]


def test_a_quiet_room_and_a_click_cost_nothing():
    assert looks([False] * 200 + [True] + [False] * 200) == []


def test_a_word_is_looked_at_with_its_lead_as_soon_as_it_ends_and_once_more():
    found = looks([False] * 50 + [True] * 5 + [False] * 50)
    assert found == [(50 - LEAD, 56, True), (50 - LEAD, 62, True)]


def test_only_a_short_utterance_is_alone():
    windows = KeywordWindows()
    speech = [False] * 50 + [True] * LENGTH + [False] * 50 + [True] * 30 + [False] * 50
    steps = (windows.step(np.zeros(FRAME, np.float32), one) for one in speech)
    assert [window.alone for window in steps if window and window.paused] == [False, True]


def test_nothing_from_before_a_reset_is_heard():
    windows = KeywordWindows()
    looks([True] * 5, windows)
    windows.reset()
    assert looks([False] * 20, windows) == []


@given(st.lists(st.tuples(st.integers(2, 90), st.integers(1, 40)), min_size=1, max_size=6))
def test_all_speech_is_heard_within_a_hop(runs):
    speech = [s for spoken, silent in runs for s in [True] * spoken + [False] * silent]
    found = looks([*speech, False])
    assert all(last - first < LENGTH for first, last, _ in found)
    for frame in np.flatnonzero(speech):
        assert any(first <= frame <= last <= frame + HOP + 1 for first, last, _ in found)
