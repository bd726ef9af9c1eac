"""Typed subscribers, blocking and asyncio."""

import math
import time
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any, TypeVar

import zmq

from kowairo import events
from kowairo.client import keys as curve
from kowairo.errors import KowairoError
from kowairo.events import DEFAULT_ENDPOINT, Event

_Self = TypeVar("_Self", bound="_Connection")


class _Connection:
    """Takes the whole stream and filters it here, since only then does `seq` show loss."""

    def __init__(
        self, endpoint: str = DEFAULT_ENDPOINT, topic: str = "", keys: str | Path | None = None
    ) -> None:
        self._topic = topic
        self.missed = 0
        """Events that were lost between those received."""
        self.restarts = 0
        """How often the daemon has restarted."""
        self._last: tuple[str, int] | None = None
        context: Any = zmq.Context.instance()
        self._socket = context.socket(zmq.SUB)
        self._socket.linger, self._socket.rcvhwm = 0, 10_000
        self._socket.ipv6 = "[" in endpoint
        # A robot that loses power sends no goodbye; without probes this would never reconnect.
        self._socket.tcp_keepalive, self._socket.tcp_keepalive_idle = 1, 5
        self._socket.tcp_keepalive_intvl, self._socket.tcp_keepalive_cnt = 2, 3
        self._socket.subscribe(b"")
        if keys:
            curve.connect(self._socket, Path(keys))
        try:
            self._socket.connect(endpoint)
        except zmq.ZMQError as error:
            self.close()
            raise KowairoError(f"{endpoint!r} is no endpoint; write {DEFAULT_ENDPOINT}") from error

    def close(self) -> None:
        self._socket.close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _accept(self, frames: list[bytes]) -> Event | None:
        try:
            values: dict[str, Any] = events.unpack(frames)
            run, seq, event = values["run"], int(values["seq"]), events.from_dict(values)
        except (ValueError, TypeError, KeyError):
            return None  # not Kowairo's
        if self._last and self._last[0] != run:
            self.restarts += 1
        elif self._last:
            self.missed += max(0, seq - self._last[1] - 1)
        self._last = run, seq
        return event if event and event.type.startswith(self._topic) else None

    @staticmethod
    def _waits(timeout: float | None) -> Iterator[int | None]:
        """The milliseconds left, each time that it is asked."""
        deadline = time.monotonic() + (timeout or 0)
        while True:
            left = max(0, math.ceil(1000 * (deadline - time.monotonic())))
            yield None if timeout is None else left


class Subscriber(_Connection):
    """The events whose type begins with `topic`. It reconnects by itself."""

    def receive(self, timeout: float | None = None) -> Event:
        """The next event. Raises TimeoutError after `timeout` seconds without one."""
        waits = self._waits(timeout)
        while self._socket.poll(next(waits)):
            if event := self._accept(self._socket.recv_multipart()):
                return event
        raise TimeoutError("no event")

    def __iter__(self) -> Iterator[Event]:
        while True:
            yield self.receive()


class AsyncSubscriber(_Connection):
    """`Subscriber` for asyncio."""

    _waiter: Any = None

    async def receive(self, timeout: float | None = None) -> Event:
        """The next event. Raises TimeoutError after `timeout` seconds without one."""
        import zmq.asyncio

        self._waiter = self._waiter or zmq.asyncio.Socket.from_socket(self._socket)
        waits = self._waits(timeout)
        while await self._waiter.poll(next(waits)):
            if event := self._accept(await self._waiter.recv_multipart()):
                return event
        raise TimeoutError("no event")

    async def __aiter__(self) -> AsyncIterator[Event]:
        while True:
            yield await self.receive()

    def close(self) -> None:
        if self._waiter:
            self._waiter.close()
        super().close()
