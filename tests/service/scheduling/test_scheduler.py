"""The scheduler, stepped by hand: the test is both the clock and the workers."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kowairo.audio.segmenter import SHORTEST_WAIT, Resumed, Span, Verdict, VerdictWanted
from kowairo.audio.utterances import Began, Paused, Utterance, Window
from kowairo.commands.keyword_history import Spotted
from kowairo.commands.list_files import ListFiles
from kowairo.commands.results import Command, Interpretation
from kowairo.config import Settings
from kowairo.emotion.results import Baseline, Embedding, Emotion, Observation
from kowairo.events import SpeechEvent
from kowairo.pipeline import stages
from kowairo.pipeline.finals import plan_for
from kowairo.pipeline.results import Prosody, Recognition
from kowairo.pipeline.stage import Setup, Stage
from kowairo.pipeline.stages import DAEMON, EMOTION_WORKER, RECOGNIZER_WORKER
from kowairo.service.live_settings import LiveSettings
from kowairo.service.scheduling.jobs import Heard, Stream
from kowairo.service.scheduling.scheduler import Scheduler
from kowairo.service.scheduling.shedding import BACKLOG
from kowairo.service.scheduling.utterance_queue import UtteranceQueue
from kowairo.speakers.prints import Calibration, VoicePrint
from kowairo.speakers.results import KnownSpeaker, VoiceSample
from support.daemon import outcomes

NOTHING = np.zeros(0, np.float32)
WORDS, FEELINGS = RECOGNIZER_WORKER, EMOTION_WORKER
SPAN = Span(0, 1, 0, 1)


def emotion(normalized):
    return Emotion(0.0, 0.0, "neutral", 1.0, normalized)


class Bench:
    """A recogniser with two lanes that "hears" the number of seconds, and an emotion worker."""

    def __init__(self, live=True, planner=plan_for, in_order=False, **options):
        self.queue, self.now, self.events, self.verdicts = UtteranceQueue(in_order), 0.0, [], []
        setup = LiveSettings(Setup(Settings(**options), ListFiles()))
        self.scheduler = Scheduler(setup, self.queue, live, planner)
        self.stream = Stream(lambda span, verdict: self.verdicts.append(verdict))
        self.running, self.down, self.lost = {WORDS: [], FEELINGS: []}, set(), set()
        self.start, self.named, self.speech, self.voice = 0.0, False, True, VoiceSample()
        self.unwanted = set()

    def span(self, seconds, **fields):
        samples = np.zeros(int(16000 * seconds))
        return Utterance(self.start, self.start + seconds, samples, -20, 30, **fields)

    def hear(self, *cuts, so_far=None, robot_text=None):
        so_far = so_far and self.span(so_far)
        heard = Heard(self.stream, cuts, self.now, self.now, so_far, robot_text=robot_text)
        self.scheduler.hear(heard, self.now, 1e9 + self.now)
        self.wait(0)

    def begin(self):
        self.start = max(self.now, self.start + 0.001)
        self.hear(Began(self.start))

    def pause(self, seconds=1):
        self.hear(Paused(self.span(seconds), SPAN))

    def end(self, seconds=1, **fields):
        self.hear(self.span(seconds, **fields))

    def utter(self, seconds=1, **fields):
        self.begin()
        self.end(seconds, **fields)

    def wait(self, seconds):
        self.now += seconds
        self.scheduler.advance(self.now, self.lost)
        self.events += [event.to_dict() for event in self.queue.drain()[0]]
        for (worker, jobs), lanes in zip(self.running.items(), (2, 1), strict=True):
            self.unwanted |= {job for job in jobs if not self.scheduler.wants(job)}
            while worker not in self.down and (job := self.scheduler.take(worker, jobs, lanes)):
                jobs.append(job)

    def result(self, job):
        text, command = f"{job.seconds:.0f}", Command("go", None, {}, 0.9)
        words = Interpretation(text, text, None, "ja", command, self.named)
        known = {
            stages.EMBEDDING: Embedding(NOTHING, NOTHING, self.speech),
            stages.VOICE: self.voice,
            stages.RECOGNITION: Recognition(words, 1.0, category="quiet"),
            stages.END_OF_TURN: Verdict(SHORTEST_WAIT),
            stages.PROSODY: Prosody(Observation(NOTHING), emotion(False)),
            stages.EMOTION: emotion(True),
            stages.PARTIAL_TEXT: "…",
            stages.KEYWORDS: [Spotted("stop", 0.9, 0.2, 0.6)],
        }
        if job.stage in known:
            return known[job.stage]
        return job.stage.run(None, job.analysis.results.inputs_of(job.stage))

    def answer(self, worker, which=0, fail=False):
        job = self.running[worker].pop(which)
        self.scheduler.failed(job) if fail else self.scheduler.finished(job, self.result(job))
        self.wait(0)

    def cancel(self):
        """Stop the recogniser's jobs that were unwanted at any time, and give their stages."""
        stopped = [job for job in self.running[WORDS] if job in self.unwanted]
        for job in stopped:
            self.running[WORDS].remove(job)
            self.scheduler.cancelled(job)
        self.wait(0)
        return [job.stage for job in stopped]

    def work(self, *workers, but=None):
        """Answer every job of these workers, except those of the stage `but`."""
        while found := [
            (worker, place)
            for worker in workers or self.running
            for place, job in enumerate(self.running[worker])
            if job.stage is not but
        ]:
            self.answer(*found[0])

    def drain(self):
        self.work()
        return outcomes(self.events)

    def of(self, kind, field):
        return [event[field] for event in self.events if event["type"] == kind]


def test_analysis_during_the_wait_is_told_only_when_the_wait_ends():
    bench = Bench()
    bench.begin()
    bench.pause()
    bench.work()
    assert [event["type"] for event in bench.events] == ["speech.start"]
    bench.end()
    assert outcomes(bench.events) == ["1"]


def test_it_is_discarded_if_speech_resumes():
    bench = Bench()
    bench.begin()
    bench.pause()
    bench.hear(Resumed())
    bench.end(3)
    assert bench.drain() == ["3"]


def test_a_verdict_goes_back_to_the_segmenter_and_a_failed_one_changes_no_wait():
    for failures, expected in ((0, Verdict(SHORTEST_WAIT)), (2, Verdict())):
        bench = Bench(speculate=False)
        bench.begin()
        bench.pause()
        assert not bench.running[WORDS]
        bench.hear(VerdictWanted())
        bench.work(but=stages.RECOGNITION)
        for _ in range(failures):
            bench.answer(WORDS, fail=True)
        bench.work(WORDS)
        assert bench.verdicts == [expected]
        assert not bench.running[FEELINGS]
        bench.end()
        assert bench.drain() == ["1"]


def test_the_words_of_a_pause_serve_as_a_partial():
    bench = Bench()
    bench.begin()
    bench.hear(so_far=1)
    bench.work()
    bench.pause(10)
    bench.work(but=stages.RECOGNITION)
    bench.hear(Resumed())
    assert bench.cancel() == []
    bench.work()
    assert bench.of("recognition.partial", "text") == ["10"]


def test_a_pause_cancels_the_work_on_less_of_the_speech_and_partials_then_go_on():
    bench = Bench()
    bench.begin()
    for seconds in (1, 2):
        bench.hear(so_far=seconds)
        bench.work(but=stages.PARTIAL_TEXT)
    assert bench.cancel() == []
    bench.pause(2)
    assert bench.cancel() == [stages.PARTIAL_TEXT]
    bench.work(but=stages.RECOGNITION)
    bench.hear(Resumed())
    bench.pause(3)
    assert bench.cancel() == [stages.RECOGNITION]
    bench.hear(Resumed(), so_far=4)
    assert bench.cancel() == [stages.EMBEDDING]
    bench.work()
    assert bench.of("recognition.partial", "text") == ["…"]
    bench.end(5)
    assert bench.drain() == ["5"]


def test_partials_follow_a_change_of_speaker_at_once():
    bench = Bench()
    voice = VoicePrint.of(np.ones(8, np.float32), 5.0)
    bench.voice = VoiceSample(voice, 5.0, calibration=Calibration(0.7, 0.1, 0.1))
    for name, neutral in (("first", (0.3, 0.1)), ("second", (-0.2, 0.0))):
        known = KnownSpeaker(name, (voice,), baseline=Baseline(neutral=neutral))
        bench.scheduler.conversation.configure(Settings(), [known])
        bench.begin()
        bench.hear(so_far=1)
        bench.work(WORDS)
        [partial] = bench.running[FEELINGS]
        assert partial.analysis.results[stages.BASELINE].neutral == neutral
        bench.end()
        bench.work()


@pytest.mark.parametrize(("adapted", "category"), [(True, "quiet"), (False, None)])
def test_a_category_is_told_only_of_the_speaker_s_own_hmms(adapted, category):
    bench = Bench()
    voice = VoicePrint.of(np.ones(8, np.float32), 5.0)
    bench.voice = VoiceSample(voice, 5.0, calibration=Calibration(0.7, 0.1, 0.1))
    known = [KnownSpeaker("aiko", (voice,), adapted=adapted), KnownSpeaker("ben", adapted=True)]
    bench.scheduler.conversation.configure(Settings(), known)
    bench.utter()
    bench.work()
    assert bench.of("recognition.final", "category") == [category]


def test_finals_keep_the_order_of_the_speech():
    bench = Bench()
    bench.utter(5)
    bench.utter(1)
    bench.work(but=stages.RECOGNITION)
    bench.answer(WORDS, which=1)
    assert not bench.of("recognition.final", "text")
    assert bench.drain() == ["5", "1"]


def test_a_poisonous_utterance_takes_no_other_with_it():
    bench = Bench()
    bench.utter(1)
    bench.utter(2)
    bench.work(but=stages.RECOGNITION)
    for job in [bench.running[WORDS].pop() for _ in range(2)]:
        bench.scheduler.failed(job)
    bench.wait(0)
    assert len(bench.running[WORDS]) == 1
    bench.answer(WORDS, fail=True)
    assert bench.drain() == ["fault", "2"]


def test_a_synthesiser_that_fails_or_hangs_still_gives_an_emotion():
    for mishap in (lambda b: b.answer(FEELINGS, fail=True), lambda b: b.wait(6)):
        bench = Bench()
        bench.utter()
        bench.work(but=stages.EMOTION)
        mishap(bench)
        assert bench.of("emotion.final", "normalized") == [False]
        assert bench.of("emotion.final", "label") == ["neutral"]


def test_words_never_wait_for_the_emotion_worker_and_noise_is_still_rejected():
    bench = Bench()
    bench.down = {FEELINGS}
    for number in range(BACKLOG + 4):
        bench.speech = number > 0
        bench.utter()
        bench.work()
        assert bench.of("recognition.final", "phrase") == ["go"] * number
    bench.wait(5.1)
    assert outcomes(bench.events) == ["not_speech"] + ["1"] * (BACKLOG + 3)
    assert set(bench.of("emotion.final", "label")) == {"uncertain"}
    assert set(bench.of("emotion.final", "confidence")) == {0}


def test_an_emotion_worker_that_cannot_be_restarted_is_not_waited_for():
    bench = Bench(live=False)
    bench.down = bench.lost = {FEELINGS}
    bench.utter()
    assert bench.drain() == ["1"]
    assert bench.of("utterance.final", "label") == ["uncertain"]


def test_a_fragment_keeps_its_text_but_is_no_command():
    bench = Bench()
    bench.begin()
    bench.pause()
    bench.work()
    bench.end(fragment=True)
    assert bench.drain() == ["1"]
    assert (
        bench.of("recognition.final", "phrase") == bench.of("utterance.final", "phrase") == [None]
    )


def test_with_a_wake_name_a_command_counts_only_for_a_while_after_it():
    bench = Bench(wake="Robo")
    for bench.named, gap in ((False, 1), (True, 3), (False, 20), (False, 0)):
        bench.utter()
        bench.work()
        bench.wait(gap)
    assert bench.of("recognition.final", "addressed") == [False, True, True, False]
    assert bench.of("recognition.final", "phrase") == [None, "go", "go", None]


def test_a_keyword_waits_for_nothing_and_is_told_once():
    bench = Bench()
    for _ in range(4):
        bench.utter()
    bench.begin()
    for _ in range(2):
        bench.hear(Window(bench.span(1)), robot_text="I will stop")
        bench.answer(WORDS, which=-1)
    assert bench.of("keyword", "utterance") == [5]
    assert bench.of("keyword", "maybe_echo") == bench.of("keyword", "during_playback") == [True]
    assert not bench.of("recognition.final", "text")


def test_in_a_file_a_slow_keyword_stays_with_its_utterance():
    bench = Bench(live=False, in_order=True)
    bench.begin()
    bench.hear(Window(bench.span(1)))
    bench.end()
    bench.utter(2)
    bench.work(but=stages.KEYWORDS)
    assert bench.drain() == ["1", "2"]
    assert [event["type"] for event in bench.events][:3] == [
        "speech.start",
        "keyword",
        "speech.end",
    ]
    assert [event["utterance"] for event in bench.events] == [1] * 6 + [2] * 5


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
        bench.hear(so_far=2)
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
        bench.hear(so_far=seconds)
        bench.work(but=stages.PARTIAL_TEXT)
    bench.end()
    assert [job.stage for job in bench.running[WORDS]] == [stages.PARTIAL_TEXT, stages.EMBEDDING]


@dataclass(kw_only=True)
class Pace(SpeechEvent):
    type = "pace"
    letters_a_second: float


def test_a_toy_stage_needs_no_change_to_the_scheduler():
    def measure(engines, results):
        return len(results[stages.RECOGNITION].words.text) / results.utterance.end

    pace = Stage("pace", EMOTION_WORKER, (stages.RECOGNITION,), measure, lambda results: 0.0)
    tell = Stage("tell", DAEMON, (pace,), lambda _, results: [Pace(letters_a_second=results[pace])])

    def planner(*arguments):
        usual = plan_for(*arguments)
        return replace(usual, finals=(*usual.finals, tell))

    bench = Bench(planner=planner)
    bench.utter(4)
    bench.work()
    assert [event["type"] for event in bench.events][-2:] == ["utterance.final", "pace"]
    assert bench.events[-1]["letters_a_second"] == pytest.approx(0.25, abs=0.001)


STEPS = st.lists(
    st.sampled_from(
        ["talk", WORDS, WORDS] * 3
        + ["pause", "ask", "grow", "look", "wait", "fail", "cancel", FEELINGS] * 2
    ),
    max_size=150,
)


@settings(max_examples=300)
@given(STEPS, st.booleans(), st.booleans(), st.booleans())
def test_whatever_happens_every_utterance_ends_properly(steps, live, incremental, speculate):
    bench, paused = Bench(live, speculate=speculate), False
    bench.scheduler.incremental = incremental
    for number, step in enumerate(steps):
        speaking = bench.scheduler.speaking
        worker = (WORDS, FEELINGS)[number % 2] if step == "fail" else step
        if step == "talk":
            paused = False
            bench.end() if speaking else bench.begin()
        elif step == "pause" and speaking:
            paused = not paused
            bench.pause() if paused else bench.hear(Resumed())
        elif step == "ask" and paused:
            bench.hear(VerdictWanted())
        elif step == "grow":
            bench.hear(so_far=number / 4)
        elif step == "look":
            bench.hear(Window(bench.span(1, fragment=bool(number % 3))))
        elif step == "wait":
            bench.wait(1.7)
        elif step == "cancel":
            bench.cancel()
        elif bench.running.get(worker):
            bench.answer(worker, -(number % 2), fail=step == "fail")
        assert not live or len(bench.queue.unanswered) <= BACKLOG
    if bench.scheduler.speaking:
        bench.end()
    results = bench.drain()
    assert not bench.queue.entries
    assert len(results) == bench.queue.counters["utterances"]
    assert live or set(results) <= {"1", "fault"}
    assert "fail" in steps or "fault" not in results


def foresee(bench, *times):
    """Spans of a file, each given as its start and its length."""
    spans = [replace(bench.span(length), start=at, end=at + length) for at, length in times]
    bench.scheduler.hear(Heard(bench.stream, (), 0.0, 0.0, foreseen=spans), 0.0, 0.0)
    bench.wait(0)


def test_a_foreseen_span_has_its_verdict_when_the_cutter_reaches_it_and_is_told_only_then():
    bench = Bench(live=False, in_order=True, speculate=False)
    foresee(bench, (0.001, 2), (5, 3))
    bench.wait(0)
    assert ([job.seconds for job in bench.running[WORDS]], bench.cancel()) == ([2, 3], [])
    bench.work()
    assert (bench.events, bench.verdicts) == ([], [])
    bench.begin()
    bench.hear(Paused(bench.span(2), SPAN), VerdictWanted())
    assert (bench.verdicts, bench.running[WORDS]) == ([Verdict(SHORTEST_WAIT)], [])
    bench.end(2)
    bench.work()
    assert bench.of("recognition.final", "text") == ["2"]


def test_no_work_goes_into_a_foreseen_span_that_a_verdict_has_ruled_out():
    bench = Bench(live=False, in_order=True, speculate=False)
    foresee(bench, (0, 2), (0, 4))
    lengths = set()
    while bench.running[WORDS]:
        lengths |= {job.seconds for job in bench.running[WORDS]}
        bench.answer(WORDS)
    assert lengths == {2}


def test_a_span_that_was_foreseen_wrongly_changes_nothing():
    bench = Bench(live=False, in_order=True, speculate=False)
    foresee(bench, (0.001, 2))
    bench.answer(WORDS, fail=True)
    assert not bench.running[WORDS]
    bench.begin()
    bench.hear(Paused(bench.span(3), SPAN), VerdictWanted())
    bench.work()
    bench.end(3)
    bench.work()
    assert bench.of("recognition.final", "text") == ["3"]
