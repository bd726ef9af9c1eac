"""The child process that talks to the sound system. It needs no NumPy, so it starts quickly.

It writes one line of JSON, which describes the devices, the open stream or a failure. An open
stream's blocks follow, each a `BLOCK` header and then float32 samples.
"""

import contextlib
import json
import os
import struct
import sys
import threading
import time
from dataclasses import asdict
from typing import Any, BinaryIO

from kowairo.errors import KowairoError
from kowairo.processes import die_with_parent, private_stdout
from kowairo_plugins.sounddevice import portaudio, servers
from kowairo_plugins.sounddevice.inputs import Input, Read, check_channel

BLOCK = struct.Struct("<dI?")
"""The monotonic time of the first sample, the bytes that follow, and whether input was lost."""


def _devices() -> list[dict[str, Any]]:
    """A server's sources, then ALSA's devices. Only the latter can be chosen by their index."""
    sources = server.sources() if (server := servers.running()) else []
    default = None
    with contextlib.suppress(KowairoError):
        default = servers.choose(sources, "")
    listed = [asdict(one) | {"index": None, "default": one == default} for one in sources]
    try:
        devices = portaudio.inputs()
    except KowairoError:
        if server:  # its sources need no PortAudio
            return listed
        raise
    return listed + [asdict(one) | {"default": one.default and not server} for one in devices]


def _open(name: str, channel: int) -> tuple[Input, Read]:
    server = None if name.isdecimal() or "hw:" in name else servers.running()
    if server and (source := servers.choose(server.sources(), name)):
        check_channel(source, channel)
        read = server.start(source)
        threading.Thread(target=_exit_on_change, args=(server, name, source), daemon=True).start()
        return source, read
    device = portaudio.choose(name, channel)
    return device, portaudio.start(device)


def _exit_on_change(server: servers.Server, name: str, source: Input) -> None:
    """End the process as soon as `name` no longer means `source`. The parent then opens anew."""
    try:
        while (now := servers.choose(server.sources(), name)) and now.index == source.index:
            server.wait_for_change()
    finally:
        os._exit(1)


def _capture(out: BinaryIO, name: str, channel: int) -> None:
    opened, read = _open(name, channel)
    _say(out, asdict(opened))
    try:
        while True:
            data, age, lost = read()
            out.write(BLOCK.pack(time.monotonic() - age, len(data), lost) + data)
            out.flush()
    finally:
        os._exit(1)  # closing the stream of a dead device can hang


def _say(out: BinaryIO, message: dict[str, Any]) -> None:
    out.write(json.dumps(message).encode() + b"\n")
    out.flush()


def main(name: str | None = None, channel: str = "0") -> None:
    """List the devices or, given a name (empty for the default), capture from one."""
    die_with_parent()
    out = private_stdout()
    try:
        if name is None:
            _say(out, {"devices": _devices()})
        else:
            _capture(out, name, int(channel))
    except KowairoError as error:
        _say(out, {"error": str(error)})


if __name__ == "__main__":
    main(*sys.argv[1:])
