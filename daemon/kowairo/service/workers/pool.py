"""A set of workers that is kept alive."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from kowairo.errors import KowairoError
from kowairo.models import store
from kowairo.pipeline.results import Greeting
from kowairo.pipeline.stage import Setup, WorkerKind
from kowairo.pipeline.stages import EMOTION_WORKER, RECOGNIZER_WORKER
from kowairo.service.live_settings import LiveSettings
from kowairo.service.tasks import cancel, in_background, running
from kowairo.service.workers import lifecycle
from kowairo.service.workers.worker import Worker

log = logging.getLogger(__name__)

_RELOAD_S = 120  # the longest that a restarted worker may take to load
_CONFIGURE_S = 60  # loading lists and profiles may cost as much as this many seconds of audio


class Pool:
    """One recogniser worker, whose lanes share its model, and one or more emotion workers."""

    def __init__(
        self, live: LiveSettings, lanes: int, sharing: int, changed: Callable[[], None]
    ) -> None:
        """`changed` is called whenever a worker is lost or comes back."""
        self._live, self._changed = live, changed
        self.recognizer = Worker(RECOGNIZER_WORKER, lanes * sharing + 1)  # One is for keywords.
        emotion = [Worker(EMOTION_WORKER) for _ in range(max(1, lanes // 3))]
        self.workers = [self.recognizer, *emotion]
        self.restarts = 0
        self.faults: dict[WorkerKind[Any], str] = {}
        """Why a lost worker of each kind cannot be started again."""
        self._keepers: list[asyncio.Future[Any]] = []

    @property
    def ready(self) -> bool:
        return all(worker.greeting for worker in self.workers)

    async def start(self, setup: Setup) -> Greeting:
        """Load every worker, fetching models on first use. On failure none is left running."""
        try:
            while not self.ready:
                await self._start_missing(setup)
        except BaseException:
            await self.stop()
            raise
        self._keepers = [in_background(self._keep(worker)) for worker in self.workers]
        greetings = [worker.greeting for worker in self.workers if worker.greeting]
        _tell(*greetings)
        return greetings[0]

    def check(self) -> None:
        """Kill hung workers. Until all have started, no reply is read, so none is judged."""
        for worker in self.workers if self._keepers else ():
            worker.check()

    async def stop(self) -> None:
        await cancel(*self._keepers)
        for worker in self.workers:
            await worker.stop()

    async def configure(self, setup: Setup) -> Greeting:
        """Change the profiles or the lists. If they are refused, the old ones stay."""
        if not self.recognizer.greeting:
            raise KowairoError("the recogniser is not ready; try again in a few seconds")
        answer: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

        def reply(result: object) -> None:
            if not answer.done():
                answer.set_result(result)

        self.recognizer.call(lifecycle.configure, setup, _CONFIGURE_S, reply)
        if isinstance(result := await answer, KowairoError):
            raise result
        _tell(result)
        return result

    async def _start_missing(self, setup: Setup) -> None:
        """Start the workers that are not up or, if one lacks a model, fetch that instead."""
        down = [worker for worker in self.workers if not worker.greeting]
        try:
            async with running(*(worker.start(setup) for worker in down)) as starts:
                await asyncio.gather(*starts)
        except store.NotInstalled as missing:
            store.announce_pull(missing, setup.settings)
            installer = Worker(lifecycle.INSTALLER)
            await installer.start(missing.name)
            await installer.stop()

    async def _keep(self, worker: Worker) -> None:
        kind = worker.kind
        while True:
            log.warning("the %s worker %s; starting another", kind.name, await worker.serve())
            self.restarts += 1
            await worker.stop()
            delay = 0.25
            while not worker.greeting:
                self._changed()
                try:
                    await asyncio.wait_for(worker.start(self._live.setup), _RELOAD_S)
                    self.faults.pop(kind, None)
                except (KowairoError, OSError, asyncio.TimeoutError) as error:
                    self.faults[kind] = (
                        str(error) or f"the {kind.name} worker never finishes loading"
                    )
                    log.error("%s", self.faults[kind])
                    await asyncio.sleep(delay := min(2 * delay, 30))
            self._changed()


def _tell(*greetings: Greeting) -> None:
    for notice in dict.fromkeys(notice for greeting in greetings for notice in greeting.notices):
        log.warning("%s", notice)
