"""Audio on standard input: raw PCM, or a stream that begins with a header."""

import os
from collections.abc import Iterator

import numpy as np

from kowairo.config import Settings
from kowairo.interfaces import Block

_SIGNATURES = (b"RIFF", b"RF64", b"fLaC", b"OggS")
_SIGNATURE_BYTES = 4
_READ_BYTES = 1 << 15


class Pipe:
    """A WAV, FLAC or Ogg stream, or else raw signed 16-bit little-endian samples.

    Raw samples come at `pcm_rate`, with `pcm_channels` interleaved.
    """

    live = False

    def __init__(self, settings: Settings) -> None:
        self._rate, self._channels = settings.pcm_rate, settings.pcm_channels

    def blocks(self) -> Iterator[Block]:
        stream = _StandardInput()
        if stream.head in _SIGNATURES:
            from kowairo_plugins.file import decode

            # A recorder cannot know the length when it writes the header to a pipe.
            yield from decode(stream, "standard input", endless=True, in_seconds=False)
            return
        pending = b""
        while data := stream.read(_READ_BYTES):
            pending += data
            whole = len(pending) - len(pending) % (2 * self._channels)
            samples = np.frombuffer(pending[:whole], "<i2").reshape(-1, self._channels)
            pending = pending[whole:]
            yield Block(samples / np.float32(32768), self._rate)


class _StandardInput:
    """Standard input, whose first bytes can be looked at before they are read.

    `sys.stdin` would not do: a thread that waits on it holds a lock that the exit needs.
    """

    def __init__(self) -> None:
        self.head = b""
        while (wanted := _SIGNATURE_BYTES - len(self.head)) and (more := os.read(0, wanted)):
            self.head += more

    def read(self, size: int) -> bytes:
        head, self.head = self.head[:size], self.head[size:]
        return head or os.read(0, size)
