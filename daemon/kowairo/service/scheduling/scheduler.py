"""What each worker does next, and what is shed: a state machine with no clock and no I/O."""

from collections.abc import Sequence
from typing import Any

from kowairo import events
from kowairo.audio.segmenter import Resumed
from kowairo.audio.utterances import Began, Paused, Utterance
from kowairo.config import Settings
from kowairo.interfaces import RATE
from kowairo.service.scheduling.jobs import Heard, Job, Role
from kowairo.service.scheduling.partials import Partials
from kowairo.service.scheduling.utterance_queue import Analysis, PendingUtterance, UtteranceQueue

BACKLOG = 8
"""The most live utterances that wait for results."""

_BEHIND = 3  # waiting utterances at which the reference is shed


class Scheduler:
    """Times are monotonic seconds. With `live` input it sheds work; otherwise it never does."""

    def __init__(self, settings: Settings, queue: UtteranceQueue, live: bool) -> None:
        self.settings, self.queue, self._live = settings, queue, live
        self.incremental = False
        """Whether the recogniser works as it is fed."""
        self.shed_at: float | None = None
        """When work was last shed."""
        self._open: Partials | None = None
        self._paused = False
        self._neutral: tuple[float, float] | None = None  # the speaker's, as last recognised

    @property
    def speaking(self) -> bool:
        return self._open is not None

    def hear(self, heard: Heard, now: float, unix_now: float) -> None:
        """Take what a block of input brought."""
        for cut in heard.cuts:
            if isinstance(cut, Began):
                age = now - heard.captured + heard.position - cut.start
                common = {"file": heard.file, "during_playback": heard.playback}
                entry = self.queue.open(start=cut.start, stamp=unix_now - age, **common)
                self._open, self._paused = Partials(entry, self._neutral), False
                continue
            assert self._open
            entry = self._open.entry
            match cut:
                case Paused(samples):
                    self._paused = True
                    entry.analysis = Analysis(samples) if self.settings.speculate else None
                case Resumed():
                    discarded, entry.analysis, self._paused = entry.analysis, None, False
                    self._salvage(entry, discarded)
                case Utterance():
                    self._open = None
                    self._end(entry, cut, heard.captured, now)
        if self._open:
            self._open.entry.common["during_playback"] |= heard.playback and not self._paused
            if heard.so_far is not None:
                self._open.samples = heard.so_far

    def take(self, role: Role, running: Sequence[Job], now: float) -> Job | None:
        """The next job for a worker that has a free lane, and `running` in its others."""
        if any(job.alone for job in running):
            return None
        waiting = self.queue.waiting
        early = [self._open.entry] if self._open and not waiting else []
        for entry in waiting + early:
            if job := self._final_job(role, entry, running):
                if job.alone and running:
                    return None
                assert job.analysis
                job.analysis.started.add(job.method)
                return job
        return self._partial_job(role, running, waiting, now)

    def finished(self, job: Job, result: Any) -> None:
        """Take a job's result."""
        analysis = job.analysis
        partials = self._open if self._open and self._open.entry is job.entry else None
        if analysis and job.method == "final":
            analysis.recognition, self._neutral = result, result.neutral
            self._salvage(job.entry, analysis)
        elif analysis and job.method == "observe":
            analysis.observation, analysis.fallback = result
        elif analysis:
            analysis.emotion = analysis.emotion or result
        elif partials and self.settings.partials:
            (partials.text if job.method == "partial" else partials.emotion)(result)

    def failed(self, job: Job) -> None:
        """A job raised, or its worker died. It gets one more try, unless there is a fallback."""
        analysis, entry = job.analysis, job.entry
        if not analysis or not entry or entry.done or analysis is not entry.analysis:
            return
        if job.method == "estimate":
            analysis.emotion = analysis.fallback
        elif job.method not in analysis.failed:
            analysis.failed.add(job.method)
            analysis.started.remove(job.method)
        elif entry.captured is None:
            entry.analysis = None  # only a guess so far; the real span gets tries of its own
        else:
            self.queue.drop(entry, "fault")

    def advance(self, now: float) -> None:
        """Shed what cannot be kept up with, and tell the finals that are ready."""
        if self._live:
            self._shed(now)
        self.queue.settle(self.settings.language, now)

    def abandon(self, reason: str, now: float) -> None:
        """Give every waiting utterance its last event at once."""
        for entry in self.queue.waiting:
            self._give_up(entry, reason)
        self.queue.settle(self.settings.language, now)

    def _end(
        self, entry: PendingUtterance, utterance: Utterance, captured: float, now: float
    ) -> None:
        entry.common["end"] = utterance.end
        entry.captured, entry.ended = captured, now
        entry.analysis = entry.analysis or Analysis(utterance.samples)
        entry.tell(events.SpeechEnd, level_db=utterance.level_db, snr_db=utterance.snr_db)
        if utterance.rejection:
            self.queue.drop(entry, utterance.rejection)

    def _salvage(self, entry: PendingUtterance | None, analysis: Analysis | None) -> None:
        """The words of a discarded analysis serve as a partial."""
        partials = self._open
        if not (partials and partials.entry is entry and self.settings.partials):
            return
        discarded = analysis is not partials.entry.analysis
        if analysis and discarded and analysis.recognition and analysis.speech:
            partials.text(analysis.recognition.text)

    def _final_job(self, role: Role, entry: PendingUtterance, running: Sequence[Job]) -> Job | None:
        analysis = entry.analysis
        if not analysis or not analysis.speech or analysis.emotion:
            return None
        arguments: tuple[Any, ...]
        if role == "recognizer":
            # Finishing closes a live stream, so it is done once, after the last feed.
            busy = entry.captured is None or any(job.entry is entry for job in running)
            if self.incremental and busy:
                return None
            method, arguments = "final", (analysis.samples, entry.common["utterance"])
        elif not analysis.observation:
            method, arguments = "observe", (analysis.samples,)
        elif heard := analysis.recognition:
            method, arguments = "estimate", (analysis.observation, heard.spoken, heard.neutral)
        else:
            return None
        if method in analysis.started:
            return None
        seconds = len(analysis.samples) / RATE
        return Job(method, arguments, seconds, entry, analysis, alone=method in analysis.failed)

    def _partial_job(
        self, role: Role, running: Sequence[Job], waiting: list[PendingUtterance], now: float
    ) -> Job | None:
        feeding = role == "recognizer" and self.incremental
        if not self._open or running or not (feeding or self.settings.partials):
            return None
        if not feeding and (self._paused or (waiting and len(waiting) < _BEHIND - 1)):
            return None
        job = self._open.take(role, self.incremental)
        if job and len(waiting) >= _BEHIND - 1:
            if self._live:
                self._count_shed("shed_partials", now)
            return None
        return job

    def _shed(self, now: float) -> None:
        waiting = self.queue.waiting
        limit = self.settings.max_age_s
        for place, entry in enumerate(waiting):
            analysis = entry.analysis
            assert analysis and entry.captured is not None
            age, queue = now - entry.captured, len(waiting) - place
            unread = analysis.recognition and analysis.fallback and not analysis.emotion
            pressed = queue >= _BEHIND or age > limit / 2
            if unread and (age > limit or (pressed and "estimate" not in analysis.started)):
                analysis.emotion = analysis.fallback
                self._count_shed("shed_references", now)
            # Serving strictly in order would make every result just too old.
            hopeless = age > limit / 2 and queue > 1 and "final" not in analysis.started
            if age > limit:
                self._give_up(entry, "too_old")
            elif not entry.recognized and (hopeless or queue > BACKLOG):
                self.queue.drop(entry, "overload")
                self.shed_at = now

    def _give_up(self, entry: PendingUtterance, reason: str) -> None:
        if entry.recognized and entry.analysis:
            entry.analysis.emotion = entry.analysis.emotion or entry.analysis.fallback
        else:
            self.queue.drop(entry, reason)

    def _count_shed(self, counter: str, now: float) -> None:
        self.queue.counters[counter] += 1
        self.shed_at = now
