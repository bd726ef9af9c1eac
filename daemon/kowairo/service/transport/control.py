"""The control socket: one msgpack map in, one out."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Any

import msgspec
import zmq
import zmq.asyncio

from kowairo.client.control import REQUEST_LIMIT
from kowairo.errors import KowairoError
from kowairo.service.tasks import cancel, in_background
from kowairo.service.transport.sockets import bind

_SLOW_REQUESTS = 4  # that may wait their turn


class _Request(msgspec.Struct, tag_field="command", forbid_unknown_fields=True):
    pass


class StatusRequest(_Request, tag="status"):
    pass


class MuteRequest(_Request, tag="mute"):
    seconds: Annotated[float, msgspec.Meta(gt=0, le=86_400)] | None = None


class UnmuteRequest(_Request, tag="unmute"):
    pass


class SpeakingRequest(_Request, tag="speaking"):
    seconds: Annotated[float, msgspec.Meta(ge=0, le=86_400)]
    text: str | None = None


class SpeakerRequest(_Request, tag="speaker"):
    name: Annotated[str, msgspec.Meta(max_length=4000)] | None = None


class PhrasesRequest(_Request, tag="phrases"):
    lines: list[str] = []


class IntentsRequest(_Request, tag="intents"):
    lines: list[str] = []


class ReloadRequest(_Request, tag="reload"):
    pass


_Quick = StatusRequest | MuteRequest | UnmuteRequest | SpeakingRequest
Request = _Quick | SpeakerRequest | PhrasesRequest | IntentsRequest | ReloadRequest
_DECODER = msgspec.msgpack.Decoder(Request)


class Control:
    """A Unix socket that only the daemon's user and group can open."""

    def __init__(self, path: Path, handle: Callable[[Request], Awaitable[dict[str, Any]]]) -> None:
        self.address, self._handle = f"ipc://{path.absolute()}", handle
        self._socket = zmq.asyncio.Context.instance().socket(zmq.ROUTER)
        self._socket.linger, self._socket.rcvhwm, self._socket.sndhwm = 0, 16, 16
        self._socket.maxmsgsize = 4 * REQUEST_LIMIT  # past this, the peer is cut off unread
        mask = os.umask(0o117)
        try:
            bind(self._socket, self.address, "--control")
        finally:
            os.umask(mask)

    async def serve(self) -> None:
        """Answer for ever. A slow request, such as a reload, does not hold up a mute."""
        slow: set[asyncio.Future[Any]] = set()
        try:
            while True:
                *envelope, body = await self._socket.recv_multipart()
                try:
                    request = _parsed(body)
                    if isinstance(request, _Quick):
                        await self._answer(envelope, request)
                    elif len(slow) < _SLOW_REQUESTS:
                        slow.add(task := in_background(self._answer(envelope, request)))
                        task.add_done_callback(slow.discard)
                    else:
                        raise KowairoError("earlier changes are still being made; try again")
                except KowairoError as error:
                    self._reply(envelope, {"ok": False, "error": str(error)})
                await asyncio.sleep(0.001)  # a flood must leave the core to the speech
        finally:
            await cancel(*slow)

    def close(self) -> None:
        self._socket.close()

    async def _answer(self, envelope: list[bytes], request: Request) -> None:
        try:
            self._reply(envelope, {"ok": True, **await self._handle(request)})
        except KowairoError as error:
            self._reply(envelope, {"ok": False, "error": str(error)})

    def _reply(self, envelope: list[bytes], reply: dict[str, Any]) -> None:
        self._socket.send_multipart([*envelope[:2], msgspec.msgpack.encode(reply)], zmq.DONTWAIT)


def _parsed(body: bytes) -> Request:
    if len(body) > REQUEST_LIMIT:
        raise KowairoError(f"the request is larger than {REQUEST_LIMIT >> 10} KiB")
    try:
        return _DECODER.decode(body)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise KowairoError(
            f"malformed request ({str(error)[:200]}); send a msgpack map such as "
            "{command: status}"
        ) from error
