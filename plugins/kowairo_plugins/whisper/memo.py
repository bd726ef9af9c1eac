"""Remembering the latest results by the audio that they came from."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

from kowairo.interfaces import RATE, Samples

_Value = TypeVar("_Value")


class AudioMemo(Generic[_Value]):
    """Holds values for up to `seconds` of audio, and always the latest. It is thread-safe."""

    def __init__(self, seconds: float) -> None:
        self._room = seconds * RATE
        self._values: OrderedDict[tuple[int, bytes], _Value] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, samples: Samples, make: Callable[[], _Value]) -> _Value:
        """The value for `samples`. `make` supplies a missing one, and must be quick."""
        digest = hashlib.sha256(np.ascontiguousarray(samples).data).digest()
        key = max(len(samples), RATE), digest  # Counting a second at least bounds the entries too.
        with self._lock:
            value = self._values[key] = self._values.pop(key) if key in self._values else make()
            while len(self._values) > 1 and sum(size for size, _ in self._values) > self._room:
                self._values.popitem(last=False)
            return value
