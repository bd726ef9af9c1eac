"""`kowairo analyze`: files through the daemon's engine, as fast as the cores allow."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from kowairo.audio.conversion import channel_count, read_audio, stream_file
from kowairo.audio.utterances import LONGEST_WHOLE_S, Cutter, whole_cuts
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.events import Event
from kowairo.interfaces import Detector, load_plugin
from kowairo.pipeline.stage import Setup
from kowairo.processes import cores
from kowairo.service.input.feed import Feed
from kowairo.service.input.scout import Scout
from kowairo.service.live_settings import LiveSettings
from kowairo.service.scheduling.engine import Engine
from kowairo.service.tasks import first_of, in_thread
from kowairo.service.transport.numbering import Numbering

log = logging.getLogger(__name__)

_WHISPER_SHARING = 3  # Utterances that are decoded together share each reading of the weights.
_AHEAD_S_A_LANE = 20  # The scout reads this far ahead of the cuts.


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
        LiveSettings(Setup.read(settings.replace(speculate=False))),
        told.put_nowait,
        lanes=max(1, cores() // settings.threads),
        sharing=_WHISPER_SHARING if settings.recognizer == "whisper" else 1,
        in_order=True,
    )

    def read() -> None:
        detector = load_plugin("detectors", settings.detector)()
        for file in files:
            try:
                for channel in range(channel_count(file)) if settings.each_channel else [None]:
                    _read(file, channel, whole, detector, engine)
            except KowairoError as error:
                fail(error if file in str(error) else KowairoError(f"{file}: {error}"))

    async def work() -> None:
        # Reading starts at once: if no file can be read, no model needs to finish loading.
        await in_thread(read)
        await engine.drain()
        await told.join()

    async def serve() -> None:
        await engine.start()
        await asyncio.Event().wait()

    async def write() -> None:
        while True:
            emit(numbering(await told.get()))
            told.task_done()

    try:
        await first_of(work(), serve(), engine.watch(), write())
    finally:
        await engine.stop()


def _read(file: str, own: int | None, whole: bool, detector: Detector, engine: Engine) -> None:
    """Feed one file to the engine. `own` is the channel to take as a speaker of its own."""
    settings = engine.live.settings
    channel = settings.channel if own is None else own
    scout = Scout(detector, settings)
    cutter = Cutter(scout.replay, settings, patient=True, lookahead=True)
    feed = Feed(cutter, engine, file, own)
    if whole:
        cuts = whole_cuts(read_audio(file, channel, LONGEST_WHOLE_S), detector, settings)
        feed.deliver(lambda: cuts, time.monotonic())
        return

    def cut(leaving_s: float) -> None:
        for samples in scout.behind(leaving_s):
            feed.deliver(partial(cutter.push, samples), time.monotonic())

    try:
        for samples in stream_file(file, channel):
            feed.foresee(scout.push(samples))
            cut(leaving_s=_AHEAD_S_A_LANE * engine.lanes)
    finally:  # What could be decoded is still analysed.
        feed.foresee(scout.finish())
        cut(leaving_s=0)
        feed.deliver(cutter.finish, time.monotonic())
    if cutter.ignored_s:
        advice = "set KOWAIRO_GATE=false to keep it"
        log.warning("%s: ignored %d s of background talk; %s", file, cutter.ignored_s, advice)
