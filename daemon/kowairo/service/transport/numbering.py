"""The fields that make events a stream."""

import itertools
import secrets
import time
from typing import Any

from kowairo.events import Event


class Numbering:
    """Gives each event of one run its `source`, `run`, `seq` and `time`."""

    def __init__(self, source: str) -> None:
        self._source, self._run = source, secrets.token_hex(6)
        self._seq = itertools.count(1)

    def __call__(self, event: Event) -> dict[str, Any]:
        """The event's map, as the next in the stream."""
        event.source, event.run = self._source, self._run
        event.seq, event.time = next(self._seq), time.time()
        return event.to_dict()
