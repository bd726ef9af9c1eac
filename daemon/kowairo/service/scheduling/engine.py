"""The scheduler joined to real workers and a real clock. `run` and `analyze` both use it."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from kowairo.audio.utterances import Utterance
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.events import Event
from kowairo.service.scheduling.jobs import Heard, Job, Role
from kowairo.service.scheduling.scheduler import Scheduler
from kowairo.service.scheduling.utterance_queue import PendingUtterance, UtteranceQueue
from kowairo.service.workers.pool import Pool
from kowairo.service.workers.worker import CHECK_S, Worker

log = logging.getLogger(__name__)


class Engine:
    """Takes what was heard, from any thread, and emits events on the loop."""

    def __init__(
        self,
        settings: Settings,
        emit: Callable[[Event], None],
        *,
        lanes: int,
        live: bool = False,
        in_order: bool = False,
    ) -> None:
        self.queue = UtteranceQueue(in_order)
        self.scheduler = Scheduler(settings, self.queue, live)
        self.pool = Pool(settings, lanes, self.pump)
        self.on_finished: Callable[[PendingUtterance], None] = lambda entry: None
        self.on_pumped: Callable[[], None] = lambda: None
        self._emit, self._lanes, self._live = emit, lanes, live
        self._loop = asyncio.get_running_loop()
        self._room = threading.Semaphore(2 * lanes + 2)

    def submit(self, heard: Heard) -> None:
        """Hand over what a block brought, without waiting."""
        self._loop.call_soon_threadsafe(self._hear, heard)

    def wait_for_room(self, heard: Heard) -> None:
        """Backpressure: after `submit`, hold a reader of stored input while too much waits."""
        for cut in heard.cuts:
            if isinstance(cut, Utterance) and not self._live:
                self._room.acquire()

    async def watch(self) -> None:
        """Look for hung workers and overdue utterances, for ever."""
        while True:
            await asyncio.sleep(CHECK_S)
            for worker in self.pool.workers:
                worker.check()
            if self.pool.fault and not self._live:
                raise KowairoError(self.pool.fault)
            self.pump()

    async def drain(self) -> None:
        """Wait until everything submitted has had its last event."""
        await asyncio.sleep(0)
        while self.queue.entries:
            await asyncio.sleep(0.01)

    async def replace_pool(self, settings: Settings) -> None:
        """Move to new workers once they are warm. If they cannot start, nothing changes."""
        new = Pool(settings, self._lanes, self.pump)
        await new.start()
        old, self.pool, self.scheduler.settings = self.pool, new, settings
        new.restarts = old.restarts
        try:
            while any(worker.running for worker in old.workers):
                await asyncio.sleep(CHECK_S)
                for worker in old.workers:
                    worker.check()
        finally:
            await old.stop()

    def pump(self) -> None:
        """Publish what is ready, and give each free lane a job."""
        now = time.monotonic()
        self.scheduler.advance(now)
        told, finished = self.queue.drain()
        for event in told:
            self._emit(event)
        if greeting := self.pool.recognizer.greeting:
            self.scheduler.incremental = greeting.incremental
        for worker in self.pool.workers:
            while worker.greeting and len(worker.running) < worker.lanes:
                job = self.scheduler.take(cast(Role, worker.role), worker.running, now)
                if not (job := job or self._idle_job(worker)):
                    break
                worker.call(job, partial(self._reply, job))
        for entry in finished:
            self._room.release()
            self.on_finished(entry)
        self.on_pumped()

    def _idle_job(self, worker: Worker) -> Job | None:
        if worker.role == "prosody" and self.pool.unrendered and not self.queue.entries:
            return Job("prefetch", (self.pool.unrendered.pop(),))
        return None

    def _hear(self, heard: Heard) -> None:
        self.scheduler.hear(heard, time.monotonic(), time.time())
        self.pump()

    def _reply(self, job: Job, result: Any) -> None:
        if isinstance(result, KowairoError):
            self.queue.counters["failed_jobs"] += 1
            log.warning("a job (%s) failed: %s", job.method, result)
            self.scheduler.failed(job)
        else:
            self.scheduler.finished(job, result)
        self.pump()
