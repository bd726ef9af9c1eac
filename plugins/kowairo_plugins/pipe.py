"""Raw PCM on standard input."""

import os
from collections.abc import Iterator

import numpy as np

from kowairo.config import Settings
from kowairo.interfaces import Block


class Pipe:
    """Signed 16-bit little-endian samples, at `pcm_rate` with `pcm_channels` interleaved."""

    live = False

    def __init__(self, settings: Settings) -> None:
        self._rate, self._channels = settings.pcm_rate, settings.pcm_channels

    def blocks(self) -> Iterator[Block]:
        pending = b""
        while data := os.read(0, 1 << 15):
            pending += data
            whole = len(pending) - len(pending) % (2 * self._channels)
            samples = np.frombuffer(pending[:whole], "<i2").reshape(-1, self._channels)
            pending = pending[whole:]
            yield Block(samples / np.float32(32768), self._rate)
