"""`kowairo analyze`: files through the daemon's engine, as fast as the cores allow."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from kowairo.audio.conversion import read_audio, stream_file
from kowairo.audio.utterances import LONGEST_WHOLE_S, Began, Cutter, whole_utterance
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.events import Event
from kowairo.interfaces import RATE, Detector, load_plugin
from kowairo.processes import cores
from kowairo.service.scheduling.engine import Engine
from kowairo.service.scheduling.jobs import Heard
from kowairo.service.tasks import first_of, in_thread
from kowairo.service.transport.numbering import Numbering

log = logging.getLogger(__name__)


async def analyze(
    files: Sequence[str],
    settings: Settings,
    whole: bool,
    emit: Callable[[dict[str, Any]], None],
    fail: Callable[[KowairoError], None],
) -> None:
    """Emit each utterance's events together, in order. A bad file goes to `fail`."""
    numbering = Numbering(settings.source)
    told: asyncio.Queue[Event] = asyncio.Queue()  # bounded by the engine's backpressure
    engine = Engine(
        settings.replace(speculate=False),
        told.put_nowait,
        lanes=max(1, cores() // settings.threads),
        in_order=True,
    )

    def read() -> None:
        detector = load_plugin("detectors", settings.detector)()
        for file in files:
            try:
                for heard in (_whole if whole else _cut)(file, detector, settings):
                    engine.submit(heard)
                    engine.wait_for_room(heard)
            except KowairoError as error:
                fail(error if file in str(error) else KowairoError(f"{file}: {error}"))

    async def work() -> None:
        # Reading starts at once: if no file can be read, no model needs to finish loading.
        await in_thread(read)
        await engine.drain()
        await told.join()

    async def serve() -> None:
        await engine.pool.start()
        engine.pump()
        await engine.watch()

    async def write() -> None:
        while True:
            emit(numbering(await told.get()))
            told.task_done()

    try:
        await first_of(work(), serve(), write())
    finally:
        await engine.pool.stop()


def _whole(file: str, detector: Detector, settings: Settings) -> Iterator[Heard]:
    samples = read_audio(file, settings.channel, LONGEST_WHOLE_S)
    utterance = whole_utterance(samples, detector, settings)
    yield Heard([Began(utterance.start), utterance], utterance.end, time.monotonic(), file=file)


def _cut(file: str, detector: Detector, settings: Settings) -> Iterator[Heard]:
    cutter = Cutter(detector, settings)
    failure = None
    try:
        for samples in stream_file(file, settings.channel):
            if cuts := cutter.push(samples):
                yield Heard(cuts, cutter.length / RATE, time.monotonic(), file=file)
    except KowairoError as error:
        failure = error  # what could be decoded is still analysed
    yield Heard(cutter.finish(), cutter.length / RATE, time.monotonic(), file=file)
    if cutter.ignored_s:
        advice = "set KOWAIRO_GATE=false to keep it"
        log.warning("%s: ignored %d s of background talk; %s", file, cutter.ignored_s, advice)
    if failure:
        raise failure
