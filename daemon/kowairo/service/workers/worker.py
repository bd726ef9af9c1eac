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
from kowairo.pipeline.results import Greeting
from kowairo.pipeline.stage import WorkerKind
from kowairo.processes import python_module
from kowairo.service.workers import child, lifecycle

CHECK_S = 0.25
"""How often `check` is to be called."""

_FROZEN_CHECKS = 6
_ENVIRONMENT = {
    # The cores are filled by lanes and workers, and idle pools would spin.
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    # Every utterance has another length. By default each thread keeps a heap of its own, with
    # freed buffers of each length, which doubles the memory.
    "MALLOC_ARENA_MAX": "1",
    # What is loaded at the start stays out of the heap, where it would leave holes.
    "MALLOC_MMAP_THRESHOLD_": "131072",
}


@dataclass
class _PendingCall:
    reply: Callable[[Any], None]
    budget: float


class Worker:
    """Every call gets exactly one reply: its result, a KowairoError, or `Cancelled`."""

    def __init__(self, kind: WorkerKind[Any], lanes: int = 1) -> None:
        """`lanes` is how many calls it can work on at once."""
        self.kind, self.lanes = kind, lanes
        self._cost = 0.0  # CPU seconds for a second of audio, by which an endless job is known
        self.greeting: Greeting | None = None
        """None unless the worker is ready."""
        self._process: asyncio.subprocess.Process | None = None
        self._calls: dict[int, _PendingCall] = {}
        self._numbers = itertools.count(1)
        self._cpu, self._still = 0.0, 0
        self._hung = False

    @property
    def busy(self) -> bool:
        return bool(self._calls)

    async def start(self, setup: object) -> None:
        """Start a process and wait until it is warm. Raises what keeps it from starting."""
        self._process = await asyncio.create_subprocess_exec(
            *python_module(child.__name__),
            self.kind.name,  # This only tells the workers apart in a list of processes.
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            # Engines print warnings that quote the text. The installer shows a progress bar.
            stderr=None if self.kind is lifecycle.INSTALLER else asyncio.subprocess.DEVNULL,
            env={**os.environ, **_ENVIRONMENT},
            start_new_session=True,
        )
        try:
            self._send((self.kind, setup, self.lanes))
            message = await self._receive()
            if message is None:
                raise KowairoError(
                    f"the {self.kind.name} worker died while loading (exit status "
                    f"{await self._process.wait()}); check free memory with: kowairo doctor"
                )
            if isinstance(message[1], KowairoError):
                raise message[1]
        except BaseException:
            await self.stop()
            raise
        (self.greeting, self._cost), self._hung = message[1], False

    def call(
        self,
        function: Callable[[Any, Any], object],
        argument: object,
        seconds: float,
        reply: Callable[[Any], None],
    ) -> Callable[[], None]:
        """Run `function(engines, argument)` there. `seconds` is how much audio it concerns.

        It gives a function that stops the call at its next checkpoint, if it has one left.
        """
        assert self.greeting
        if not self._calls:
            self._cpu, self._still = self._cpu_used(), 0
        number = next(self._numbers)
        budget = max(3.0, 20 * self._cost) * (1 + seconds / 4)
        self._calls[number] = _PendingCall(reply, budget)
        self._send((number, function, argument))
        return lambda: self._send((number,))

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
            call.reply(KowairoError(f"the {self.kind.name} worker was lost"))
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
