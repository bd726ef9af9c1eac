"""Capture in a child process.

PortAudio lists devices only once in a process, and can hang or abort when one disappears. A
fresh child finds a replugged microphone, and a stuck one can simply be killed.
"""

import json
import select
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import Block
from kowairo.processes import python_module
from kowairo_plugins.sounddevice import capture, cards

_OPENING_S = 10.0
_STALL_S = 2.0


class Microphone:
    """The input whose name holds `settings.device`, with all its channels."""

    live = True

    def __init__(self, settings: Settings) -> None:
        self._name, self._channel = settings.device or "", settings.channel or 0

    @staticmethod
    def devices() -> list[dict[str, Any]]:
        """The fields of each `Input`. A source of a sound server has no index."""
        with _child() as (_, answer):
            return answer["devices"]

    @staticmethod
    def obstacles() -> list[str]:
        """A message for each sound card that is left out of `devices`, since it is busy."""
        return cards.obstacles()

    def blocks(self) -> Iterator[Block]:
        with _child(self._name, str(self._channel)) as (pipe, stream):
            while True:
                captured, size, lost = capture.BLOCK.unpack(_read(pipe, capture.BLOCK.size))
                samples = np.frombuffer(_read(pipe, size), np.float32)
                yield Block(samples.reshape(-1, stream["channels"]), stream["rate"], captured, lost)


@contextmanager
def _child(*arguments: str) -> Iterator[tuple[IO[bytes], dict[str, Any]]]:
    with subprocess.Popen(
        [*python_module(capture.__name__), *arguments],
        bufsize=0,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # ALSA lists every device that it lacks
        start_new_session=True,
    ) as child:
        assert child.stdout
        try:
            line = b""
            while not line.endswith(b"\n"):
                line += _read(child.stdout, 1, _OPENING_S)
            answer = json.loads(line)
            if "error" in answer:
                raise KowairoError(answer["error"])
            yield child.stdout, answer
        finally:
            child.kill()


def _read(pipe: IO[bytes], size: int, timeout: float = _STALL_S) -> bytes:
    data = b""
    while len(data) < size:
        if not select.select([pipe], [], [], timeout)[0]:
            raise KowairoError("the microphone has stalled; check its cable and the sound server")
        if not (more := pipe.read(size - len(data))):
            raise KowairoError("the microphone is gone; check its cable and the sound server")
        data += more
    return data
