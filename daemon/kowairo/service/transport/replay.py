"""Publishing recorded events again, at their own pace."""

import asyncio
import json
import logging
import time
from pathlib import Path
from typing import Any

from kowairo import events
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.files import read_text
from kowairo.service.transport.numbering import Numbering
from kowairo.service.transport.publisher import Publisher

log = logging.getLogger(__name__)


async def replay(file: Path, settings: Settings, speed: float, loop: bool) -> None:
    """Wait for a subscriber, then publish. Times are moved to the present."""
    recorded = _read(file, settings.encoding)
    publisher = Publisher(settings.endpoint, settings.keys)
    try:
        log.info("waiting for a subscriber on %s", settings.endpoint)
        await publisher.subscription()
        await _play(recorded, publisher, speed)
        while loop:
            await asyncio.sleep(1)
            await _play(recorded, publisher, speed)
    finally:
        publisher.close()


async def _play(recorded: list[dict[str, Any]], publisher: Publisher, speed: float) -> None:
    due, previous = time.monotonic(), recorded[0]
    numbering = Numbering(previous.get("source", ""))
    stamps: dict[int, float] = {}
    for values in recorded:
        event = events.from_dict(values)
        if values.get("run") != previous.get("run"):
            numbering, stamps = Numbering(values.get("source", "")), {}
        due += max(0.0, values["time"] - previous["time"]) / speed
        previous = values
        await asyncio.sleep(due - time.monotonic())
        if isinstance(event, events.SpeechEvent):
            moved = time.time() - (event.time - event.stamp) / speed
            event.stamp = stamps.setdefault(event.utterance, moved)
        elif isinstance(event, events.Status):
            event.control = None  # whatever listens there now is not this
        if event:
            publisher.publish(numbering(event))


def _read(file: Path, encoding: str) -> list[dict[str, Any]]:
    recorded = []
    lines = read_text(file, encoding).split("\n")
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                values = json.loads(line)
                events.from_dict(values)
                recorded.append({**values, "time": float(values["time"])})
        except (ValueError, TypeError, KeyError) as error:
            if number < len(lines) or not recorded:  # a killed tail leaves half a last line
                raise KowairoError(
                    f"{file}, line {number}, is no event; give the output of kowairo tail --json"
                ) from error
    if not recorded:
        raise KowairoError(f"{file} holds no events; record some with kowairo tail --json")
    return recorded
