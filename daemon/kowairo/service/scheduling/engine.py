"""The scheduler joined to real workers and a real clock. `run` and `analyze` both use it."""

import asyncio
import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from kowairo.cancellation import Cancelled
from kowairo.errors import KowairoError
from kowairo.events import Event
from kowairo.pipeline.results import Greeting
from kowairo.pipeline.stage import Setup
from kowairo.pipeline.stages import EMOTION_WORKER, RECOGNIZER_WORKER
from kowairo.service.live_settings import LiveSettings
from kowairo.service.scheduling.jobs import Heard, Job
from kowairo.service.scheduling.scheduler import Scheduler
from kowairo.service.scheduling.utterance_queue import PendingUtterance, UtteranceQueue
from kowairo.service.tasks import background_failure, first_of
from kowairo.service.workers import lifecycle
from kowairo.service.workers.pool import Pool
from kowairo.service.workers.worker import CHECK_S, Worker

log = logging.getLogger(__name__)

_A_LANE_S = 13  # Jobs share a lane only up to this much audio, which bounds their memory.


class Engine:
    """Takes what was heard, from any thread, and emits events on the loop."""

    def __init__(
        self,
        live: LiveSettings,
        emit: Callable[[Event], None],
        *,
        lanes: int,
        sharing: int = 1,
        realtime: bool = False,
        in_order: bool = False,
    ) -> None:
        """`realtime` input cannot wait, so work is shed. `in_order` is for files.

        `lanes` jobs fill the cores. The recogniser gets `sharing` times as many while they are
        short, for one that is faster if it can batch them.
        """
        self.live, self.realtime = live, realtime
        self.queue = UtteranceQueue(in_order)
        self.scheduler = Scheduler(live, self.queue, realtime)
        self.pool = Pool(live, lanes, sharing, self.pump)
        self.room = threading.Semaphore(2 * lanes * sharing + 2)
        """A reader of stored input takes one place for each utterance, and so is held back."""
        self.on_finished: Callable[[PendingUtterance], None] = lambda entry: None
        self.on_pumped: Callable[[], None] = lambda: None
        self._emit, self.lanes, self._sharing = emit, lanes, sharing
        self._loop = asyncio.get_running_loop()
        self._running: defaultdict[Worker, list[Job]] = defaultdict(list)
        self._unrendered: list[tuple[str, str]] = []
        self._stream_began: float | None = None
        self._stopping = False

    async def start(self) -> None:
        """Start the workers, and wait until they are warm."""
        self._adopt(self.live.setup, await self.pool.start(self.live.setup))

    async def stop(self) -> None:
        """End the workers. The jobs that they still hold are not counted as failures."""
        self._stopping = True
        await self.pool.stop()

    def submit(self, heard: Heard) -> None:
        """Hand over what a block brought, without waiting."""
        self._loop.call_soon_threadsafe(self._hear, heard)

    async def watch(self) -> None:
        """Look for hung workers and overdue utterances, until something fails beyond repair."""
        await first_of(background_failure(), self._patrol())

    async def drain(self) -> None:
        """Wait until everything submitted has had its last event."""
        await asyncio.sleep(0)
        while self.queue.entries or self.scheduler.keywords.busy:
            await asyncio.sleep(0.01)

    async def configure(self, setup: Setup) -> None:
        """Change the profiles or the lists. If they are refused, nothing changes."""
        self._adopt(setup, await self.pool.configure(setup))

    async def replace_workers(self, setup: Setup) -> None:
        """Move to new workers once they are warm. If they cannot start, nothing changes."""
        new = Pool(self.live, self.lanes, self._sharing, self.pump)
        greeting = await new.start(setup)
        old, self.pool = self.pool, new
        new.restarts = old.restarts
        if setup.settings.model != self.live.settings.model:
            self.scheduler.conversation.begin()  # The calm voices were another model's.
        self._adopt(setup, greeting)
        try:
            while any(worker.busy for worker in old.workers):
                await asyncio.sleep(CHECK_S)
                old.check()
        finally:
            await old.stop()
            for worker in old.workers:
                self._running.pop(worker, None)

    def pump(self) -> None:
        """Publish what is ready, and give each free lane a job."""
        if self._stopping:
            return
        self.scheduler.advance(time.monotonic(), self.pool.faults)
        told, finished = self.queue.drain()
        for event in told:
            self._emit(event)
        for worker in self.pool.workers:
            if worker.greeting:
                self._employ(worker)
        for entry in finished:
            self.room.release()
            self.on_finished(entry)
        self.on_pumped()

    def _adopt(self, setup: Setup, greeting: Greeting) -> None:
        self.live.setup = setup
        self.scheduler.incremental = greeting.incremental
        self.scheduler.conversation.configure(setup.settings, greeting.known)
        # Files are not waited for, so rendering ahead would only add work.
        self._unrendered = [] if self.queue.in_order else greeting.references[::-1]
        self.pump()

    def _employ(self, worker: Worker) -> None:
        running = self._running[worker]
        for held in running:
            if held.cancel and not self.scheduler.wants(held):
                held.cancel()
                held.cancel = None
        while job := self.scheduler.take(worker.kind, running, self._places(worker, running)):
            running.append(job)
            inputs = job.analysis.results.inputs_of(job.stage)
            reply = partial(self._reply, running, job)
            job.cancel = worker.call(job.stage.run, inputs, job.seconds, reply)
        idle = not (worker.busy or self.queue.entries)
        if idle and self._unrendered and worker.kind == EMOTION_WORKER:
            worker.call(lifecycle.prefetch, self._unrendered.pop(), 0, lambda _: self.pump())

    def _places(self, worker: Worker, running: list[Job]) -> int:
        """How many jobs `worker` may hold."""
        roomy = sum(job.seconds for job in running) < _A_LANE_S * self.lanes
        return min(worker.lanes, self.lanes * (self._sharing if roomy else 1))

    async def _patrol(self) -> None:
        while True:
            await asyncio.sleep(CHECK_S)
            self.pool.check()
            for kind, fault in self.pool.faults.items():
                if self.queue.in_order or (kind == RECOGNIZER_WORKER and not self.realtime):
                    raise KowairoError(fault)
            if self._stream_began and not (self.queue.entries or self.queue.in_order):
                self.scheduler.conversation.tracker.expire(time.monotonic() - self._stream_began)
            self.pump()

    def _hear(self, heard: Heard) -> None:
        self._stream_began = heard.captured - heard.position
        self.scheduler.hear(heard, time.monotonic(), time.time())
        self.pump()

    def _reply(self, running: list[Job], job: Job, result: Any) -> None:
        running.remove(job)
        if isinstance(result, Cancelled):
            self.scheduler.cancelled(job)
        elif not isinstance(result, KowairoError):
            self.scheduler.finished(job, result)
        elif not self._stopping:
            self.queue.counters["failed_jobs"] += 1
            log.warning("a job (%s) failed: %s", job.stage.name, result)
            self.scheduler.failed(job)
        self.pump()
