"""The event socket."""

from pathlib import Path
from typing import Any

import zmq
import zmq.asyncio
from zmq.auth.asyncio import AsyncioAuthenticator

from kowairo import events, sandbox
from kowairo.client import keys as curve
from kowairo.errors import KowairoError
from kowairo.service.transport.sockets import bind, is_local

_QUEUE = 10_000  # events kept for a slow subscriber; past that it alone loses some
_LINGER_MS = 500


class Publisher:
    """Never blocks. With `keys`, only holders of a client key in that folder can listen."""

    def __init__(self, endpoint: str, keys: str | None = None) -> None:
        if "://" not in endpoint:
            raise KowairoError(f"{endpoint!r} is no endpoint; write {events.DEFAULT_ENDPOINT}")
        if not keys and not is_local(endpoint):
            raise KowairoError(
                f"{endpoint} would send speech beyond this machine unencrypted; "
                "run `kowairo keys FOLDER` and add --keys FOLDER"
            )
        if keys and (obstacle := sandbox.obstacle(Path(keys))):
            raise KowairoError(f"cannot read the keys in {keys}: {obstacle}")
        self._context = zmq.asyncio.Context()
        self._socket = self._context.socket(zmq.XPUB)
        self._socket.sndhwm, self._socket.linger = _QUEUE, _LINGER_MS
        self._socket.xpub_verbose, self._socket.maxmsgsize = 1, 4096
        self._guard: AsyncioAuthenticator | None = None
        try:
            if keys:
                curve.serve(self._socket, Path(keys))
                self._guard = AsyncioAuthenticator(self._context)
                self._guard.configure_curve(location=keys)
                self._guard.start()
            bind(self._socket, endpoint, "--endpoint")
        except KowairoError:
            self.close()
            raise

    def publish(self, values: dict[str, Any]) -> None:
        self._socket.send_multipart(events.pack(values), zmq.DONTWAIT)

    async def subscription(self) -> None:
        """Wait until somebody subscribes."""
        while not (await self._socket.recv()).startswith(b"\x01"):
            pass

    def close(self) -> None:
        """Give subscribers a moment to take what is queued."""
        if self._guard:
            self._guard.stop()
        self._socket.close()
        self._context.term()
