"""What each worker does next: a state machine with no clock and no I/O.

It knows stages only by what they declare, so a new one needs no change here.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from kowairo import events
from kowairo.audio.segmenter import Resumed, Span, Verdict, VerdictWanted
from kowairo.audio.utterances import Began, Paused, Utterance, Window
from kowairo.config import Settings
from kowairo.pipeline.conversation import Conversation
from kowairo.pipeline.finals import plan_for
from kowairo.pipeline.stage import Plan, Results, Stage, WorkerKind
from kowairo.pipeline.stages import DAEMON
from kowairo.service.live_settings import LiveSettings
from kowairo.service.scheduling import shedding
from kowairo.service.scheduling.foresight import Foresight
from kowairo.service.scheduling.jobs import Analysis, Heard, Job, Stream
from kowairo.service.scheduling.keyword_lane import KeywordLane
from kowairo.service.scheduling.partials import Partials
from kowairo.service.scheduling.utterance_queue import PendingUtterance, UtteranceQueue


class Scheduler:
    """Times are monotonic seconds. With `realtime` input it sheds work; otherwise it never does."""

    def __init__(
        self,
        live: LiveSettings,
        queue: UtteranceQueue,
        realtime: bool,
        planner: Callable[[Settings, bool], Plan] = plan_for,
    ) -> None:
        self._live, self.queue, self._realtime, self._planner = live, queue, realtime, planner
        self.conversation = Conversation(live.setup)
        self.keywords = KeywordLane(queue, realtime)
        self._foresight = Foresight()
        self.incremental = False
        """Whether the recogniser works as it is fed."""
        self.shed_at: float | None = None
        """When work was last shed."""
        self._stream: Stream | None = None  # the one that the conversation is of
        self._open: Partials | None = None
        self._pause: Span | None = None
        self._verdicts_owed: Plan | None = None

    @property
    def plan(self) -> Plan:
        return self._planner(self._live.settings, self.incremental)

    @property
    def speaking(self) -> bool:
        return self._open is not None

    def hear(self, heard: Heard, now: float, unix_now: float) -> None:
        """Take what a block of input brought."""
        origin = unix_now - (now - heard.captured + heard.position)
        self._foresight.add(heard.stream, heard.foreseen)
        for cut in heard.cuts:
            entry = self._open.entry if self._open else None
            if isinstance(cut, Window):
                self.keywords.add(cut.audio, heard, entry, origin + cut.audio.end)
            elif isinstance(cut, Began):
                common = {"stamp": origin + cut.start, "during_playback": heard.playback}
                self._open = Partials(self.queue.open(heard.stream, start=cut.start, **common))
            else:
                assert self._open and entry
                self._follow(self._open, cut, heard.captured, now)
        if self._open:
            self._open.entry.common["during_playback"] |= heard.playback and not self._pause
            self._open.so_far = heard.so_far or self._open.so_far

    def take(self, worker: WorkerKind[Any], running: Sequence[Job], lanes: int) -> Job | None:
        """The next job for a worker that has `lanes` beside the urgent one, if it can take any."""
        if job := self.keywords.take(worker):
            return job
        running = [job for job in running if not job.urgent]
        if len(running) >= lanes or any(job.alone for job in running):
            return None
        for entry, analysis in self._analyses(partials=not (running or self.keywords.behind)):
            for stage in analysis.ready():
                if stage.worker == worker and self._may_run(stage, entry, running):
                    return None if running and stage in analysis.failed else Job(stage, analysis)
        return self._job_ahead(worker)

    def wants(self, job: Job) -> bool:
        """Whether a running job is still of use. One that is not would slow down the finals."""
        if job.urgent or job.analysis in self._foresight:
            return True
        if self._open and not self._pause and self._open.salvages(job):
            return True
        return any(job.analysis is analysis for _, analysis in self._analyses(partials=True))

    def cancelled(self, job: Job) -> None:
        """A job that was not wanted has stopped without a result."""
        job.analysis.broken = True

    def finished(self, job: Job, value: Any) -> None:
        """Take a job's result, unless a fallback has stood in for it meanwhile."""
        if job.stage not in job.analysis.results:
            job.analysis.results[job.stage] = value

    def failed(self, job: Job) -> None:
        """A job raised, or its worker died. It gets one more try, unless it is optional."""
        stage, analysis = job.stage, job.analysis
        if stage.shed_counter or stage in analysis.failed:
            analysis.give_up(stage)
        else:
            analysis.failed.add(stage)
            analysis.started.remove(stage)

    def advance(self, now: float, lost: Collection[WorkerKind[Any]] = ()) -> None:
        """Do all that needs no worker. Fallbacks stand in for `lost` workers' stages."""
        if self._realtime and shedding.shed(self.queue, self._live.settings.max_age_s, now):
            self.shed_at = now
        self.keywords.collect()
        self._begin_partials(now)
        for entry, analysis in self._analyses(partials=True):
            while self._run_here(entry, analysis, lost, now):
                pass
            if analysis.hopeless and analysis is entry.analysis and entry.captured is not None:
                self.queue.drop(entry, "fault" if analysis.broken else "not_speech")
        if self._open:
            self._open.collect(tell=self._live.settings.partials)
            self._hand_back_verdict(self._open.entry)

    def abandon(self, reason: str, now: float) -> None:
        """Give every waiting utterance its last event at once."""
        self.keywords.abandon()
        for entry in self.queue.waiting:
            shedding.give_up(self.queue, entry, reason)
        self.advance(now)

    def _follow(
        self,
        partials: Partials,
        cut: Paused | VerdictWanted | Resumed | Utterance,
        captured: float,
        now: float,
    ) -> None:
        """Take a change in the open utterance."""
        entry, plan = partials.entry, self.plan
        everything: tuple[Stage[Any, Any], ...] = (*plan.verdicts, *plan.finals)
        match cut:
            case Paused(utterance, span):
                entry.analysis, self._pause = self._foresight.claim(utterance), span
                entry.analysis.targets = everything if self._live.settings.speculate else ()
            case VerdictWanted():
                assert entry.analysis
                self._verdicts_owed = plan.asked(cut)
                entry.analysis.targets = entry.analysis.targets or self._verdicts_owed.verdicts
            case Resumed():
                partials.salvage(entry.analysis)
                entry.analysis, self._pause, self._verdicts_owed = None, None, None
            case Utterance():
                self._open, self._pause, self._verdicts_owed = None, None, None
                early = entry.analysis.ended_as(cut) if entry.analysis else Analysis(Results(cut))
                early.targets = plan.finals
                entry.analysis, entry.captured, entry.ended = early, captured, now
                entry.common["end"] = cut.end
                entry.tell(events.SpeechEnd(level_db=cut.level_db, snr_db=cut.snr_db))
                if cut.rejection:
                    self.queue.drop(entry, cut.rejection)

    def _job_ahead(self, worker: WorkerKind[Any]) -> Job | None:
        """A job on a foreseen span, for a worker that has nothing else to do."""
        current = self._open.entry.analysis if self._open else None
        for analysis in self._foresight.worthwhile(self.plan, current):
            for stage in analysis.ready():
                if stage.worker == worker:
                    return Job(stage, analysis)
                if stage.worker == DAEMON and not stage.after_finals:
                    analysis.results.add(stage, self.conversation)
                    return self._job_ahead(worker)
        return None

    def _analyses(self, partials: bool) -> Iterator[tuple[PendingUtterance, Analysis]]:
        """The work in hand, the most pressing first."""
        for entry in self.queue.entries:
            if entry.analysis and not entry.done:
                yield entry, entry.analysis
        if partials and self._open:
            for analysis in filter(None, (self._open.emotion, self._open.text)):
                if self.incremental or not self._pause:
                    yield self._open.entry, analysis

    def _may_run(
        self, stage: Stage[Any, Any], entry: PendingUtterance, running: Sequence[Job]
    ) -> bool:
        if stage.closes_stream and self.incremental:
            start = entry.common["start"]
            feeding = any(job.analysis.results.utterance.start == start for job in running)
            return entry.captured is not None and not feeding
        finals, needed = self.plan.finals, stage.after_finals
        if stage in finals:
            if entry.captured is None or finals.index(stage) != entry.finals:
                return False
            needed = entry.finals + 1
        return not needed or all(
            other.finals >= needed and other.stream is entry.stream
            for other in self.queue.before(entry)
        )

    def _run_here(
        self,
        entry: PendingUtterance,
        analysis: Analysis,
        lost: Collection[WorkerKind[Any]],
        now: float,
    ) -> bool:
        """Run one stage that needs no worker. Says whether there was one."""
        for stage in analysis.ready():
            if stage.worker in lost and stage.fallback:
                analysis.give_up(stage)
                return True
            if stage.worker == DAEMON and self._may_run(stage, entry, ()):
                if stage.after_finals and entry.stream is not self._stream:
                    self._stream = entry.stream
                    self.conversation.begin(entry.stream.channel)
                results, finals = analysis.results, self.plan.finals
                results.add(stage, self.conversation)
                if stage in finals:
                    for event in results[stage]:
                        entry.tell(event)
                    entry.finals += 1
                    if entry.finals == len(finals):
                        self.queue.complete(entry, now)
                return True
        return False

    def _begin_partials(self, now: float) -> None:
        partials, wanted = self._open, self._live.settings.partials
        if not partials or (self._pause and not self.incremental):
            return
        text = partials.due_text(self.incremental) if wanted or self.incremental else None
        emotion = partials.due_emotion() if wanted and not self._pause else None
        if len(self.queue.unanswered) < shedding.BEHIND - 1:
            partials.text, partials.emotion = text or partials.text, emotion or partials.emotion
        elif self._realtime and (text or emotion):
            self.queue.counters["shed_partials"] += 1
            self.shed_at = now

    def _hand_back_verdict(self, entry: PendingUtterance) -> None:
        analysis, owed = entry.analysis, self._verdicts_owed
        if owed and analysis and self._pause:
            verdict = Verdict() if analysis.broken else owed.verdict(analysis.results)
            if verdict:
                self._verdicts_owed = None
                entry.stream.decide(self._pause, verdict)
