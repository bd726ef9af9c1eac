"""Following a daemon as a person would want to: with word of what went wrong."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from kowairo.client import Subscriber
from kowairo.events import Event

_ABSENT_S = 2.5  # a status comes every second


@dataclass(frozen=True)
class Notice:
    text: str
    absent: bool = False


def watch(
    subscriber: Subscriber, endpoint: str, tick: float = 0.25
) -> Iterator[Event | Notice | None]:
    """Every event, notices about the connection, and None after each `tick` without either."""
    heard, absent = time.monotonic(), False
    while True:
        restarts, missed = subscriber.restarts, subscriber.missed
        try:
            event = subscriber.receive(tick)
        except TimeoutError:
            if not absent and time.monotonic() - heard > _ABSENT_S:
                absent = True
                advice = "is `kowairo run` started, with this endpoint and keys?"
                yield Notice(f"no daemon on {endpoint}, waiting; {advice}", absent=True)
            yield None
            continue
        if subscriber.restarts > restarts:
            yield Notice("the daemon has restarted")
        elif absent:
            yield Notice("the daemon is there")
        if subscriber.missed > missed:
            yield Notice(f"missed {subscriber.missed - missed} events")
        heard, absent = time.monotonic(), False
        yield event
