"""Publishing saved events again, at their own pace."""

import asyncio
import itertools
import logging
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from kowairo import events
from kowairo.config import Settings
from kowairo.service.transport.numbering import Numbering
from kowairo.service.transport.publisher import Publisher
from kowairo.streams import Joiner, read_events

log = logging.getLogger(__name__)

_REMEMBERED = 256
"""How many recent utterances keep their new `stamp`, so that all their events agree on it."""


async def replay(file: Path, settings: Settings, speed: float, loop: bool) -> None:
    """Wait for a subscriber, then publish. Times are moved to the present."""
    saved = read_events(file, settings.encoding)
    first = next(saved)  # A wrong file is refused before anything waits.
    publisher = Publisher(settings.endpoint, settings.keys)
    try:
        log.info("waiting for a subscriber on %s", settings.endpoint)
        await publisher.subscription()
        await _play(itertools.chain([first], saved), publisher, speed)
        while loop:
            await asyncio.sleep(1)
            await _play(read_events(file, settings.encoding), publisher, speed)
    finally:
        publisher.close()


async def _play(saved: Iterable[dict[str, Any]], publisher: Publisher, speed: float) -> None:
    due = time.monotonic()
    previous: events.Event | None = None
    stamps: dict[int, float] = {}
    for event in _as_published_today(saved):
        if not previous or event.run != previous.run:
            numbering, stamps = Numbering(event.source), {}
        due += max(0.0, event.time - (previous or event).time) / speed
        previous = events.Event(run=event.run, time=event.time)
        await asyncio.sleep(due - time.monotonic())
        if isinstance(event, events.SpeechEvent | events.Keyword):
            event.stamp = time.time() - (event.time - event.stamp) / speed
        if isinstance(event, events.SpeechEvent):
            event.stamp = stamps.setdefault(event.utterance, event.stamp)
            if len(stamps) > _REMEMBERED:
                del stamps[next(iter(stamps))]
        elif isinstance(event, events.Status):
            event.control = None  # The socket that it names belongs to another process, if any.
        publisher.publish(numbering(event))


def _as_published_today(saved: Iterable[dict[str, Any]]) -> Iterator[events.Event]:
    """The events, with the `utterance.final` that release 0.3.0 did not yet publish."""
    joiner = Joiner()
    for values in saved:
        maps = [values]
        row = joiner.add(values)
        is_old = values["type"] == "emotion.final" and "personal" not in values
        if is_old and row and row["text"] is not None:
            known = {name: value for name, value in row.items() if value is not None}
            maps.append({**known, "type": "utterance.final"})
        yield from filter(None, map(events.from_dict, maps))
