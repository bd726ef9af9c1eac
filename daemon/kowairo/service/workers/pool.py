"""A set of workers that is kept alive."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.models import store
from kowairo.service.scheduling.jobs import Job
from kowairo.service.tasks import cancel, running
from kowairo.service.workers.roles import Greeting
from kowairo.service.workers.worker import Worker

log = logging.getLogger(__name__)

_RELOAD_S = 120  # the longest that a restarted worker may take to load


class Pool:
    """One recogniser worker, whose lanes share its model, and one or more prosody workers."""

    def __init__(self, settings: Settings, lanes: int, changed: Callable[[], None]) -> None:
        """`changed` is called whenever a worker is lost or comes back."""
        self.settings, self._changed = settings, changed
        self.recognizer = Worker("recognizer", lanes)
        self.workers = [self.recognizer, *(Worker("prosody") for _ in range(max(1, lanes // 3)))]
        self.restarts = 0
        self.fault: str | None = None
        """Why a lost worker cannot be started again."""
        self.unrendered: list[str] = []
        """Listed phrases whose references are still to be rendered."""
        self._keepers: list[asyncio.Future[Any]] = []

    @property
    def ready(self) -> bool:
        return all(worker.greeting for worker in self.workers)

    async def start(self) -> None:
        """Load every worker, fetching models on first use. On failure none is left running."""
        try:
            while not self.ready:
                await self._start_missing()
        except BaseException:
            await self.stop()
            raise
        self._keepers = [asyncio.ensure_future(self._keep(worker)) for worker in self.workers]
        self._greeted(*self.workers)

    async def stop(self) -> None:
        await cancel(*self._keepers)
        for worker in self.workers:
            await worker.stop()

    async def configure(self, settings: Settings) -> None:
        """Change the speaker, phrases or words. If they are refused, the old ones stay."""
        if not self.recognizer.greeting:
            raise KowairoError("the recogniser is not ready; try again in a few seconds")
        answer: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self.recognizer.call(
            Job("configure", (settings,), seconds=60),
            lambda result: None if answer.done() else answer.set_result(result),
        )
        result = await answer
        if isinstance(result, KowairoError):
            raise result
        assert isinstance(result, Greeting)
        self.settings, self.recognizer.greeting = settings, result
        self._greeted(self.recognizer)

    def _greeted(self, *workers: Worker) -> None:
        for worker in workers:
            for notice in worker.greeting.notices if worker.greeting else ():
                log.warning("%s", notice)
        if self.recognizer.greeting:
            self.unrendered = self.recognizer.greeting.references[::-1]

    async def _start_missing(self) -> None:
        """Start the workers that are not up or, if one lacks a model, fetch that instead."""
        down = [worker for worker in self.workers if not worker.greeting]
        try:
            async with running(*(worker.start(self.settings) for worker in down)) as starts:
                await asyncio.gather(*starts)
        except store.NotInstalled as missing:
            store.announce_pull(missing, self.settings)
            installer = Worker("installer")
            await installer.start(missing.name)
            await installer.stop()

    async def _keep(self, worker: Worker) -> None:
        while True:
            log.warning("the %s worker %s; starting another", worker.role, await worker.serve())
            self.restarts += 1
            await worker.stop()
            delay = 0.25
            while not worker.greeting:
                self._changed()
                try:
                    await asyncio.wait_for(worker.start(self.settings), _RELOAD_S)
                    self.fault = None
                except (KowairoError, OSError, asyncio.TimeoutError) as error:
                    self.fault = str(error) or f"the {worker.role} worker does not finish loading"
                    log.error("%s", self.fault)
                    await asyncio.sleep(delay := min(2 * delay, 30))
            self._changed()
