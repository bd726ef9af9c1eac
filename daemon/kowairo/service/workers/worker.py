"""The parent's handle on one worker process."""

import asyncio
import contextlib
import itertools
import os
import pickle
import signal
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import psutil

from kowairo.errors import KowairoError
from kowairo.processes import python_module
from kowairo.service.scheduling.jobs import Job
from kowairo.service.workers import child
from kowairo.service.workers.roles import Greeting

CHECK_S = 0.25
"""How often `check` is to be called."""

_FROZEN_CHECKS = 6
_ENVIRONMENT = {
    # The cores are filled by lanes and workers, and idle pools would spin.
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    # Every utterance has another length. By default each library keeps buffers and code for
    # each length, and each thread a heap of its own, which together double the memory.
    "CT2_CPU_ALLOCATOR_CACHE_MB": "0",
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "0",
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": "2500000",
    "MALLOC_TRIM_THRESHOLD_": "16000000",
}


@dataclass
class _Call:
    job: Job
    reply: Callable[[Any], None]
    budget: float


class Worker:
    """Every call gets exactly one reply: its result, or a KowairoError."""

    def __init__(self, role: str, lanes: int = 1) -> None:
        self.role, self.lanes = role, lanes
        self.greeting: Greeting | None = None
        """None unless the worker is ready."""
        self._process: asyncio.subprocess.Process | None = None
        self._calls: dict[int, _Call] = {}
        self._numbers = itertools.count(1)
        self._cpu, self._still = 0.0, 0
        self._hung = False

    @property
    def running(self) -> list[Job]:
        return [call.job for call in self._calls.values()]

    async def start(self, setup: object) -> None:
        """Start a process and wait until it is warm. Raises what keeps it from starting."""
        self._process = await asyncio.create_subprocess_exec(
            *python_module(child.__name__),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            # Engines print warnings that quote the text. The installer shows a progress bar.
            stderr=None if self.role == "installer" else asyncio.subprocess.DEVNULL,
            env={**os.environ, **_ENVIRONMENT},
            start_new_session=True,
        )
        try:
            self._send((self.role, setup, self.lanes))
            message = await self._receive()
            if message is None:
                raise KowairoError(
                    f"the {self.role} worker died while loading (exit status "
                    f"{await self._process.wait()}); check free memory with: kowairo doctor"
                )
            if isinstance(message[1], KowairoError):
                raise message[1]
        except BaseException:
            await self.stop()
            raise
        self.greeting, self._hung = message[1], False

    def call(self, job: Job, reply: Callable[[Any], None]) -> None:
        assert self.greeting
        if not self._calls:
            self._cpu, self._still = self._cpu_used(), 0
        number = next(self._numbers)
        budget = max(3.0, 20 * self.greeting.cost) * (1 + job.seconds / 4)
        self._calls[number] = _Call(job, reply, budget)
        self._send((number, job.method, job.arguments))

    async def serve(self) -> str:
        """Deliver replies until the process ends, then say how it ended."""
        while message := await self._receive():
            self._calls.pop(message[0]).reply(message[1])
        return "hung" if self._hung else "crashed"

    def check(self) -> None:
        """Kill a worker that has work but uses no CPU, or uses far more than its job should.

        CPU time, unlike a timeout, does not mistake a busy machine for a hang.
        """
        if not self._calls:
            return
        used = self._cpu_used() - self._cpu
        self._cpu += used
        self._still = 0 if used > 0 else self._still + 1
        for call in self._calls.values():
            call.budget -= used / len(self._calls)
        if self._still >= _FROZEN_CHECKS or any(call.budget < 0 for call in self._calls.values()):
            self._hung = True
            self._kill()

    async def stop(self) -> None:
        """End the process, and fail the calls that it held."""
        self.greeting = None
        self._kill()
        calls, self._calls = self._calls, {}
        for call in calls.values():
            call.reply(KowairoError(f"the {self.role} worker was lost"))
        if self._process:
            await self._process.communicate()

    def _kill(self) -> None:
        if self._process and self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                # Not Process.kill, which may reap the child behind asyncio's back.
                os.kill(self._process.pid, signal.SIGKILL)

    def _cpu_used(self) -> float:
        assert self._process
        try:
            return sum(psutil.Process(self._process.pid).cpu_times()[:2])
        except psutil.Error:
            return self._cpu

    def _send(self, message: object) -> None:
        assert self._process and self._process.stdin
        if not self._process.stdin.is_closing():
            self._process.stdin.write(child.framed(message))

    async def _receive(self) -> Any:
        assert self._process and self._process.stdout
        try:
            header = await self._process.stdout.readexactly(child.LENGTH.size)
            return pickle.loads(
                await self._process.stdout.readexactly(*child.LENGTH.unpack(header))
            )
        except asyncio.IncompleteReadError:
            return None
