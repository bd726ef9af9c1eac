from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from kowairo.audio.segmenter import LEAD, TAIL, Activity, Closed, Opened, Paused, Segmenter, Span

FRAMES = {
    "S": Activity(True, True, -20),
    "s": Activity(False, True, -40),
    ".": Activity(False, False, -70),
}
SCRIPTS = st.lists(st.tuples(st.sampled_from("SSs..m"), st.integers(1, 40)), max_size=20).map(
    lambda runs: "".join(letter * count for letter, count in runs)
)


def changes(script, wait=16, cap=625):
    """S is speech, s is faint speech, a dot is silence and m is muted."""
    segmenter, found = Segmenter(wait, cap), []
    for letter in script:
        found += segmenter.skip() if letter == "m" else segmenter.step(FRAMES[letter])
    return found + segmenter.close()


def spans(script, **options):
    return [change.span for change in changes(script, **options) if isinstance(change, Closed)]


def test_the_span_is_the_speech_with_lead_and_tail_whatever_the_wait():
    for wait in (7, 16, 40):
        assert spans("." * 30 + "ssSSSS" + "." * 50, wait=wait) == [
            Span(30, 36, 30 - LEAD, 36 + TAIL)
        ]


def test_only_a_pause_as_long_as_the_wait_ends_an_utterance():
    assert len(spans("SSSS" + "." * 13 + "SSSS")) == 1
    assert len(spans("SSSS" + "." * 16 + "SSSS")) == 2


def test_a_click_or_faint_talk_opens_nothing():
    assert changes("..S..ssssssssssssssssssssssssss..") == []


def test_a_long_utterance_is_split_in_its_pause():
    first, second = spans("S" * 70 + "." * 6 + "S" * 60, cap=100)
    assert (first.end, second.start) == (70, 76)
    assert first.last == second.first


def test_only_speech_that_a_mute_interrupts_is_cut_off():
    assert changes("SSSSm")[-1].cut_off
    assert not changes("SSSS..m")[-1].cut_off


@given(SCRIPTS, st.integers(6, 30), st.integers(62, 120))
def test_spans_are_ordered_bounded_and_lose_no_speech(script, wait, cap):
    found = spans(script, wait=wait, cap=cap)
    for span in found:
        assert 0 <= span.first <= span.start < span.end <= span.last <= len(script)
        assert span.end - span.start <= cap
        assert "m" not in script[span.first : span.last]
    assert all(earlier.last <= later.first for earlier, later in pairwise(found))
    kept = {at for span in found for at in range(span.first, span.last)}
    assert {at + 1 for at in range(len(script)) if script[at : at + 2] == "SS"} <= kept


@given(SCRIPTS)
def test_a_pause_that_lasts_foretells_the_final_span(script):
    found = changes(script, cap=80)
    for earlier, later in pairwise(found):
        if isinstance(earlier, Paused) and isinstance(later, Closed):
            assert earlier.span == later.span
    edges = [type(change) for change in found if isinstance(change, Opened | Closed)]
    assert edges == [Opened, Closed] * (len(edges) // 2)
