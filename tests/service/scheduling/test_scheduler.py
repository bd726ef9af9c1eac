"""The scheduler, stepped by hand: the test is both the clock and the workers."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from kowairo.audio.segmenter import Resumed
from kowairo.audio.utterances import Began, Paused, Utterance
from kowairo.config import Settings
from kowairo.emotion.results import Embedding, Emotion, Observation
from kowairo.pipeline.results import Observed, Recognition
from kowairo.service.scheduling.jobs import Heard
from kowairo.service.scheduling.scheduler import BACKLOG, Scheduler
from kowairo.service.scheduling.utterance_queue import UtteranceQueue
from support.daemon import outcomes

NOTHING = np.zeros(0, np.float32)


def emotion(normalized):
    return Emotion(0.0, 0.0, "neutral", 1.0, normalized)


class Bench:
    """A recogniser with two lanes that "hears" the number of seconds, and a prosody worker."""

    def __init__(self, live=True, **options):
        self.queue, self.now, self.events = UtteranceQueue(), 0.0, []
        self.scheduler = Scheduler(Settings(**options), self.queue, live)
        self.running = {"recognizer": [], "prosody": []}

    def hear(self, *cuts, so_far=None):
        self.scheduler.hear(Heard(cuts, self.now, self.now, so_far), self.now, 1e9 + self.now)
        self.wait(0)

    def begin(self):
        self.hear(Began(self.now))

    def end(self, seconds=1):
        self.hear(Utterance(self.now, self.now, np.zeros(16000 * seconds), -20, 30))

    def utter(self, seconds=1):
        self.begin()
        self.end(seconds)

    def wait(self, seconds):
        self.now += seconds
        self.scheduler.advance(self.now)
        self.events += [event.to_dict() for event in self.queue.drain()[0]]
        for (role, jobs), lanes in zip(self.running.items(), (2, 1), strict=True):
            while len(jobs) < lanes and (job := self.scheduler.take(role, jobs, self.now)):
                jobs.append(job)

    def answer(self, role, which=0, fail=False):
        job = self.running[role].pop(which)
        results = {
            "final": Recognition(f"{job.seconds:.0f}", None, 1.0),
            "observe": (
                Observed(Observation(NOTHING), Embedding(NOTHING, NOTHING)),
                emotion(False),
            ),
            "estimate": emotion(True),
            "glance": emotion(False),
            "partial": "…",
        }
        self.scheduler.failed(job) if fail else self.scheduler.finished(job, results[job.method])
        self.wait(0)

    def drain(self):
        while busy := [role for role, jobs in self.running.items() if jobs]:
            self.answer(busy[0])
        return outcomes(self.events)

    def normalized(self):
        return [event["normalized"] for event in self.events if "normalized" in event]


def test_analysis_during_the_wait_is_told_only_when_the_wait_ends():
    bench = Bench()
    bench.begin()
    bench.hear(Paused(np.zeros(16000)))
    for role in ("recognizer", "prosody", "prosody"):
        bench.answer(role)
    assert [event["type"] for event in bench.events] == ["speech.start"]
    bench.end()
    assert outcomes(bench.events) == ["1"]


def test_it_is_discarded_if_speech_resumes():
    bench = Bench()
    bench.begin()
    bench.hear(Paused(np.zeros(16000)))
    bench.hear(Resumed())
    bench.end(3)
    assert bench.drain() == ["3"]


def test_a_long_utterance_s_partials_come_from_its_pauses():
    bench = Bench()
    bench.begin()
    bench.hear(so_far=np.zeros(160_000))
    bench.answer("prosody")
    assert not bench.running["recognizer"]
    bench.hear(Paused(np.zeros(160_000)))
    bench.hear(Resumed())
    bench.answer("recognizer")
    assert bench.events[-1].items() >= {"type": "recognition.partial", "text": "10"}.items()


def test_finals_keep_the_order_of_the_speech():
    bench = Bench()
    bench.utter(5)
    bench.utter(1)
    bench.answer("recognizer", which=1)
    assert bench.drain() == ["5", "1"]


def test_a_poisonous_utterance_takes_no_other_with_it():
    bench = Bench()
    bench.utter(1)
    bench.utter(2)
    for job in [bench.running["recognizer"].pop() for _ in range(2)]:
        bench.scheduler.failed(job)
    bench.wait(0)
    assert len(bench.running["recognizer"]) == 1
    bench.answer("recognizer", fail=True)
    assert bench.drain() == ["fault", "2"]


def test_a_synthesiser_that_fails_or_hangs_still_gives_an_emotion():
    for mishap in (lambda b: b.answer("prosody", fail=True), lambda b: b.wait(6)):
        bench = Bench()
        bench.utter()
        bench.answer("recognizer")
        bench.answer("prosody")
        mishap(bench)
        assert bench.normalized() == [False]


def test_a_stale_command_is_dropped_but_stored_input_waits():
    for live, expected in ((True, "too_old"), (False, "1")):
        bench = Bench(live)
        bench.utter()
        bench.wait(5.1)
        assert bench.drain() == [expected]


def test_overload_sheds_partials_then_references_then_the_oldest():
    def shed(waiting):
        bench = Bench()
        for _ in range(waiting):
            bench.utter()
        bench.begin()
        bench.hear(so_far=np.zeros(32000))
        while bench.running["prosody"]:
            bench.answer("prosody")
        bench.end()
        return bench.drain(), {name for name in bench.queue.counters if "shed" in name}

    assert shed(1) == (["1"] * 2, set())
    assert shed(2)[1] >= {"shed_partials"}
    assert shed(4) == (["1"] * 5, {"shed_partials", "shed_references"})
    assert shed(BACKLOG + 1)[0] == ["overload"] * 2 + ["1"] * BACKLOG


def test_a_partial_leaves_a_lane_for_the_final():
    bench = Bench()
    bench.begin()
    for seconds in range(1, 9):
        bench.hear(so_far=np.zeros(16000 * seconds))
        bench.answer("prosody")
    bench.end()
    assert [job.method for job in bench.running["recognizer"]] == ["partial", "final"]


STEPS = st.lists(
    st.sampled_from(["talk"] * 3 + ["pause", "grow", "wait", "fail", "recognizer", "prosody"] * 2),
    max_size=150,
)


@settings(max_examples=300)
@given(STEPS, st.booleans(), st.booleans())
def test_whatever_happens_every_utterance_ends_properly(steps, live, incremental):
    bench, paused = Bench(live), False
    bench.scheduler.incremental = incremental
    for number, step in enumerate(steps):
        speaking = bench.scheduler.speaking
        role = ("recognizer", "prosody")[number % 2] if step == "fail" else step
        if step == "talk":
            paused = False
            bench.end() if speaking else bench.begin()
        elif step == "pause" and speaking:
            paused = not paused
            bench.hear(Paused(np.zeros(16000)) if paused else Resumed())
        elif step == "grow":
            bench.hear(so_far=np.zeros(4000 * number))
        elif step == "wait":
            bench.wait(1.7)
        elif bench.running.get(role):
            bench.answer(role, -(number % 2), fail=step == "fail")
        assert not live or sum(not e.recognized for e in bench.queue.waiting) <= BACKLOG
    if bench.scheduler.speaking:
        bench.end()
    results = bench.drain()
    assert not bench.queue.entries
    assert len(results) == bench.queue.counters["utterances"]
    assert live or set(results) <= {"1", "fault"}
