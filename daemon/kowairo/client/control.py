"""The client of the control socket."""

import socket
from pathlib import Path
from typing import Any

import msgpack
import zmq

from kowairo.client.subscriber import Subscriber
from kowairo.errors import KowairoError
from kowairo.events import DEFAULT_ENDPOINT, Status

REQUEST_LIMIT = 1 << 20
"""Bytes."""


class Controller:
    """Controls the daemon that publishes on `endpoint`, or the one at the socket `control`."""

    def __init__(
        self,
        endpoint: str = DEFAULT_ENDPOINT,
        keys: str | Path | None = None,
        control: str | None = None,
    ) -> None:
        self._endpoint, self._keys, self._control = endpoint, keys, control
        self._found: str | None = None

    def request(self, command: str, timeout: float = 5.0, **values: Any) -> dict[str, Any]:
        """Send a command, and return the daemon's status after it. Refusal is a KowairoError."""
        body = msgpack.packb({"command": command, **values})
        if len(body) > REQUEST_LIMIT:
            raise KowairoError(f"the request is larger than {REQUEST_LIMIT >> 10} KiB; send less")
        client: Any = zmq.Context.instance().socket(zmq.REQ)
        with client:
            client.linger = 0
            client.connect(f"ipc://{self._path()}")
            client.send(body)
            if not client.poll(round(1000 * timeout)):
                raise KowairoError(f"the daemon did not answer in {timeout:g} s; see its log")
            reply = msgpack.unpackb(client.recv())
        if not reply.pop("ok"):
            raise KowairoError(reply["error"])
        return reply

    def _path(self) -> str:
        if not self._found or not Path(self._found).is_socket():  # it moves on a restart
            self._found = (self._control or self._announced()).removeprefix("ipc://")
        try:  # ZeroMQ would retry in silence
            with socket.socket(socket.AF_UNIX) as probe:
                probe.connect(self._found)
        except OSError as error:
            path, self._found = self._found, None
            raise KowairoError(
                f"cannot open the control socket {path}: {error.strerror or error}; only the "
                "user and group of a running daemon on this machine can"
            ) from error
        return self._found

    def _announced(self) -> str:
        with Subscriber(self._endpoint, "status", self._keys) as subscriber:
            try:
                status = subscriber.receive(timeout=2.5)
            except TimeoutError:
                raise KowairoError(
                    f"no daemon answers on {self._endpoint}; start it, or check --endpoint"
                ) from None
        if not isinstance(status, Status) or not status.control:
            raise KowairoError(f"the publisher on {self._endpoint} takes no commands")
        return status.control
