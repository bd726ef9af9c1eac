"""The ZeroMQ side: the daemon's events come in, and word of the robot's speech goes out."""

import contextlib
import time
from pathlib import Path
from typing import Any

import msgpack
import zmq
from zmq.auth.certs import load_certificate

Event = dict[str, Any]

_LEASE_S = 2.0


class Events:
    """The daemon's events. ZeroMQ reconnects when it restarts."""

    def __init__(self, endpoint: str, keys: str) -> None:
        context: Any = zmq.Context.instance()
        self._socket = context.socket(zmq.SUB)
        self._socket.linger, self._socket.ipv6 = 0, "[" in endpoint
        self._socket.tcp_keepalive, self._socket.tcp_keepalive_idle = 1, 5
        self._socket.tcp_keepalive_intvl, self._socket.tcp_keepalive_cnt = 2, 3
        if keys:
            pair = load_certificate(Path(keys, "client.key_secret"))
            self._socket.curve_publickey, self._socket.curve_secretkey = pair
            self._socket.curve_serverkey = load_certificate(Path(keys, "server.key"))[0]
        self._socket.subscribe(b"")
        self._socket.connect(endpoint)

    def receive(self, timeout_ms: int) -> Event | None:
        if not self._socket.poll(timeout_ms):
            return None
        with contextlib.suppress(ValueError):
            event = msgpack.unpackb(self._socket.recv_multipart()[-1])
            if isinstance(event, dict) and event.get("v") == 1:
                return event
        return None


class SpeakingLease:
    """Tells the daemon that the robot is talking, for a few seconds at a time, so that it hears
    again if this node dies. An operator's mute is separate, and this never ends it."""

    def __init__(self, longest: float) -> None:
        self._text = ""
        self.address: str | None = None
        """The control socket, as the latest status names it."""
        self._longest = longest
        self._until = 0.0
        self._leased = False
        self._connected: str | None = None
        self._socket: Any = None
        self._unanswered = 0
        self._refusal: str | None = None

    @property
    def fault(self) -> str | None:
        """Why the daemon does not know that the robot talks, if it does not."""
        if self._unanswered > 2:
            return "run on the daemon's machine, in its group"
        return self._refusal

    def set(self, talking: bool) -> None:
        if self._until and not talking:
            self._text = ""
        self._until = time.monotonic() + self._longest if talking else 0.0
        self.renew()

    def set_text(self, text: str) -> None:
        """Note what the robot is saying or about to say. It holds until the robot stops."""
        self._text = text
        self.renew()

    def renew(self) -> None:
        """Call more often than the lease runs out. It also tells a daemon that has restarted."""
        if self.address != self._connected:
            self._connect(self.address)
        while self._socket and self._socket.poll(0):
            reply = msgpack.unpackb(self._socket.recv_multipart()[-1])
            self._unanswered, self._refusal = 0, reply.get("error")
        was_leased, self._leased = self._leased, time.monotonic() < self._until
        if self._socket and (self._leased or was_leased):
            request = {"command": "speaking", "seconds": _LEASE_S if self._leased else 0.0}
            if self._leased and self._text:
                request["text"] = self._text
            self._unanswered += 1
            with contextlib.suppress(zmq.Again):
                self._socket.send_multipart([b"", msgpack.packb(request)], zmq.DONTWAIT)

    def _connect(self, address: str | None) -> None:
        if self._socket:
            self._socket.close()
        self._socket, self._connected, self._unanswered = None, address, 0
        self._refusal = None
        if address and address.startswith("ipc://"):
            self._socket = zmq.Context.instance().socket(zmq.DEALER)
            self._socket.linger, self._socket.sndhwm = 0, 4
            self._socket.connect(address)
