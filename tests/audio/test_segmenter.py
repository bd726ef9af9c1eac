from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from kowairo.audio.segmenter import (
    LEAD,
    LONGEST_WAIT,
    SHORTEST_WAIT,
    TAIL,
    Activity,
    Closed,
    Opened,
    Segmenter,
    Span,
    TailComplete,
    Verdict,
    VerdictWanted,
)

FRAMES = {
    "S": Activity(True, True, -20),
    "s": Activity(False, True, -40),
    ".": Activity(False, False, -70),
}
SCRIPTS = st.lists(st.tuples(st.sampled_from("SSs..mv"), st.integers(1, 40)), max_size=20).map(
    lambda runs: "".join(letter * count for letter, count in runs)
)


def changes(script, wait=16, cap=625, judge=None):
    """S is speech, s is faint speech and a dot is silence. m is muted, and v is a muted voice."""
    segmenter, found = Segmenter(wait, cap, patient=True), []
    segmenter.asks_at_ends = judge is not None
    for letter in (*script, None):
        if letter in FRAMES:
            found += segmenter.step(FRAMES[letter])
        else:
            found += segmenter.skip(letter == "v") if letter else segmenter.finish()
        while segmenter.waiting:
            found += segmenter.decide(segmenter.span, judge(segmenter.pauses))
    return found


def fragments(script, **options):
    return [change.fragment for change in changes(script, **options) if isinstance(change, Closed)]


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


def test_what_a_mute_may_have_cut_is_a_fragment():
    assert fragments("SSSS" + "." * 10 + "m") == [True]  # It began in a breath.
    assert fragments("SSSS" + "." * 16 + "m") == [False]
    assert fragments("vvvvSSSS") == [True]
    assert fragments("vvvvm" + "." * 10 + "SSSS") == [True]  # It ended in a breath.
    assert fragments("vvvv" + "m" * 6 + "SSSS") == [False]  # This is a reply to the robot.
    assert fragments("mmmmSSSS") == [False]
    assert fragments("S" * 70 + "." * 6 + "S" * 60, cap=100) == [True, True]


def test_a_verdict_sets_the_wait():
    def pieces(gap, wait):
        return len(spans("SSSS" + "." * gap + "SSSS", judge=lambda pauses: Verdict(wait)))

    assert [pieces(gap, SHORTEST_WAIT) for gap in (6, 9)] == [1, 2]
    assert [pieces(gap, None) for gap in (13, 16)] == [1, 2]
    assert [pieces(gap, LONGEST_WAIT) for gap in (44, 47)] == [1, 2]


def test_live_input_keeps_the_usual_wait_for_a_late_verdict():
    segmenter = Segmenter(16, 625)
    segmenter.asks_at_ends = True
    tail, wanted, closed = [
        c for letter in "SS" + "." * 16 for c in segmenter.step(FRAMES[letter])
    ][1:]
    assert (wanted, closed.span) == (VerdictWanted(), tail.span)
    for letter in "SS" + "." * 10:
        segmenter.step(FRAMES[letter])
    assert segmenter.decide(tail.span, Verdict(SHORTEST_WAIT)) == []
    assert isinstance(*segmenter.decide(segmenter.span, Verdict(SHORTEST_WAIT)), Closed)


def test_a_verdict_splits_where_the_speaker_changes():
    script = "S" * 30 + "." * 6 + "S" * 30 + "." * 4 + "S" * 30
    for doubtful in (False, True):

        def judge(pauses, doubtful=doubtful):
            return Verdict(split=1, doubtful=doubtful) if len(pauses) == 2 else Verdict()

        assert [(s.start, s.end) for s in spans(script, judge=judge)] == [(0, 66), (70, 100)]
        assert fragments(script, judge=judge) == [doubtful] * 2


@given(SCRIPTS, st.integers(6, 30), st.integers(62, 120), st.randoms(), st.booleans())
def test_spans_are_ordered_bounded_and_lose_no_speech(script, wait, cap, random, judged):
    def judge(pauses):
        split = random.choice([None, *range(len(pauses))])
        return Verdict(random.choice([None, SHORTEST_WAIT, LONGEST_WAIT]), split)

    found = spans(script, wait=wait, cap=cap, judge=judge if judged else None)
    for span in found:
        assert 0 <= span.first <= span.start < span.end <= span.last <= len(script)
        assert span.end - span.start <= cap
        assert not {"m", "v"} & set(script[span.first : span.last])
    assert all(earlier.last <= later.first for earlier, later in pairwise(found))
    kept = {at for span in found for at in range(span.first, span.last)}
    assert {at + 1 for at in range(len(script)) if script[at : at + 2] == "SS"} <= kept


@given(SCRIPTS)
def test_a_pause_that_lasts_foretells_the_final_span(script):
    found = changes(script, cap=80)
    for earlier, later in pairwise(found):
        if isinstance(earlier, TailComplete) and isinstance(later, Closed):
            assert earlier.span == later.span
    edges = [type(change) for change in found if isinstance(change, Opened | Closed)]
    assert edges == [Opened, Closed] * (len(edges) // 2)
