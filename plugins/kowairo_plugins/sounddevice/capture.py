"""The child process that talks to PortAudio. It needs no NumPy, and starts in a moment.

It writes one line of JSON, which describes the devices, the open stream or a failure. An open
stream's blocks follow, each a `BLOCK` header and then float32 samples.
"""

import json
import os
import struct
import sys
import time
import unicodedata
from typing import Any, BinaryIO

from kowairo.errors import KowairoError
from kowairo.processes import die_with_parent, private_stdout

BLOCK = struct.Struct("<dI?")
"""The monotonic time of the first sample, the bytes that follow, and whether input was lost."""

_BLOCK_S = 0.032
_ANY_COUNT = 32  # a sound server offers this many channels or more, whatever the microphone has


def _inputs(sounddevice: Any) -> list[dict[str, Any]]:
    return [
        {
            "index": device["index"],
            "name": device["name"],
            "channels": device["max_input_channels"],
            "rate": round(device["default_samplerate"]),
            "default": device["index"] == sounddevice.default.device[0],
        }
        for device in sounddevice.query_devices()
        if device["max_input_channels"]
    ]


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()


def _choose(devices: list[dict[str, Any]], name: str) -> dict[str, Any]:
    matches = [
        d for d in devices if (name in (d["name"], str(d["index"])) if name else d["default"])
    ]
    matches = matches or [d for d in devices if _plain(name) in _plain(d["name"])]
    if not matches:
        wanted = f"no microphone is called {name!r}" if name else "there is no microphone"
        raise KowairoError(f"{wanted}; plug it in, or choose one from: kowairo devices")
    if name and len(matches) > 1:
        names = ", ".join(repr(device["name"]) for device in matches)
        raise KowairoError(f"{name!r} matches several microphones; choose one of {names}")
    return matches[0]


def _capture(sounddevice: Any, out: BinaryIO, name: str, channel: int) -> None:
    device = _choose(_inputs(sounddevice), name)
    if channel >= device["channels"]:
        raise KowairoError(
            f"{device['name']!r} has no channel {channel}; choose 0 to {device['channels'] - 1}"
        )
    rate, channels = device["rate"], device["channels"]
    if channels >= _ANY_COUNT and "hw:" not in device["name"]:
        # Asked for fewer than the microphone has, the server would mix the others in.
        channels = max(8, channel + 1)
    frames = round(_BLOCK_S * rate)
    # A long buffer costs no delay here, since each block is read as soon as it is complete.
    mic = sounddevice.RawInputStream(rate, frames, device["index"], channels, "float32", 0.25)
    mic.start()
    _say(out, {"name": device["name"], "rate": rate, "channels": channels})
    try:
        while True:
            data, lost = mic.read(frames)
            captured = time.monotonic() - (frames + mic.read_available) / rate
            out.write(BLOCK.pack(captured, len(data), lost) + bytes(data))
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
        import sounddevice
    except OSError:
        _say(out, {"error": "PortAudio is not installed; run: sudo apt install libportaudio2"})
        return
    try:
        if name is None:
            _say(out, {"devices": _inputs(sounddevice)})
        else:
            _capture(sounddevice, out, name, int(channel))
    except KowairoError as error:
        _say(out, {"error": str(error)})
    except sounddevice.PortAudioError as error:
        advice = "if another program holds it, stop that program or use --device pulse"
        _say(out, {"error": f"cannot open the microphone: {error.args[0]}; {advice}"})


if __name__ == "__main__":
    main(*sys.argv[1:])
