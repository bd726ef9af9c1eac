"""What the daemon says about itself: `status` events, and systemd's watchdog."""

import asyncio
import logging
import statistics
import time
from collections.abc import Callable

from kowairo.audio.utterances import Attention
from kowairo.events import Event, Status
from kowairo.service.heap import Heap
from kowairo.service.input.listener import Listener
from kowairo.service.recorder import Recorder
from kowairo.service.scheduling.engine import Engine
from kowairo.service.transport import systemd

log = logging.getLogger(__name__)

_OVERLOAD_SHOWN_S = 3.0
_STUCK_S = 5.0
_SLACK_MB = 5
_FAILURES = 3  # utterances lost to faults in a row


class Health:
    def __init__(self, engine: Engine, listener: Listener, emit: Callable[[Event], None]) -> None:
        self._engine, self._listener, self._emit = engine, listener, emit
        self.recorder: Recorder | None = None
        self.phase: str | None = "starting"
        """ "starting" or "stopping"; None in between."""
        self.control: str | None = None
        self._told: tuple[str, str | None] | None = None
        self._level_db: float | None = None
        self._finals = self._faults_by_then = 0

    def status(self) -> Status:
        queue, listener = self._engine.queue, self._listener
        state, detail = self._state()
        extra = {"worker_restarts": self._engine.pool.restarts, **listener.counters}
        extra |= self.recorder.counters if self.recorder else {}
        return Status(
            state=state,
            detail=detail,
            speaking=self._engine.scheduler.speaking,
            level_db=self._level_db,
            floor_db=listener.floor_db,
            counters={**queue.counters, **extra},
            latency_ms=1000 * statistics.median(queue.latencies) if queue.latencies else None,
            control=self.control,
        )

    def tell(self, always: bool = False) -> None:
        """Publish a status if the state has changed."""
        state = self._state()
        if state != self._told:
            systemd.notify(f"STATUS={': '.join(filter(None, state))}")
            if state[0] == "overloaded":
                log.warning("falling behind and shedding work; see: kowairo doctor")
        if always or state != self._told:
            self._told = state
            self._emit(self.status())

    async def beat(self) -> None:
        """Every second: a status and, if the pipeline can make progress, the watchdog."""
        heap = Heap(_SLACK_MB)
        while True:
            heap.check()
            self._level_db = self._listener.take_peak_db()
            self.tell(always=True)
            if self._progressing():
                systemd.notify("WATCHDOG=1")
            await asyncio.sleep(1)

    def _progressing(self) -> bool:
        """A missing microphone does not count against it: a restart would not bring one."""
        counters = self._engine.queue.counters
        if counters["finals"] != self._finals:
            self._finals, self._faults_by_then = counters["finals"], counters["dropped_fault"]
        busy_since = self._listener.busy_since
        return (
            self._engine.pool.ready
            and (busy_since is None or time.monotonic() - busy_since < _STUCK_S)
            and counters["dropped_fault"] - self._faults_by_then < _FAILURES
        )

    def _state(self) -> tuple[str, str | None]:
        now, pool, shed_at = time.monotonic(), self._engine.pool, self._engine.scheduler.shed_at
        if self.phase:
            return self.phase, None
        if not pool.ready:
            return "recovering", next(iter(pool.faults.values()), "a worker is restarting")
        if self._listener.attention(now, now) is not Attention.EVERYTHING:
            return "muted", None
        if self._listener.fault:
            return "no_input", self._listener.fault
        if shed_at is not None and now - shed_at < _OVERLOAD_SHOWN_S:
            return "overloaded", "shedding work; the counters say which"
        return "listening", None
