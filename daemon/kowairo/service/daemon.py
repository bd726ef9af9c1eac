"""`kowairo run`: the parts put together, from start-up to shutdown."""

import asyncio
import contextlib
import logging
import signal
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from kowairo import paths
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.events import Event, UtteranceFinal
from kowairo.pipeline.finals import FEELING
from kowairo.pipeline.stage import Setup
from kowairo.processes import cores
from kowairo.service.health import Health
from kowairo.service.input.listener import Listener, open_source, source_name
from kowairo.service.live_settings import LiveSettings
from kowairo.service.reconfiguration import Reconfiguration
from kowairo.service.recorder import Recorder
from kowairo.service.scheduling.engine import Engine
from kowairo.service.scheduling.utterance_queue import PendingUtterance
from kowairo.service.tasks import first_of, in_thread
from kowairo.service.transport import control, systemd
from kowairo.service.transport.numbering import Numbering
from kowairo.service.transport.publisher import Publisher

log = logging.getLogger(__name__)

_DRAIN_S = 1.2


async def serve(load: Callable[[], Settings]) -> None:
    """Run until the input ends or a signal stops it. `load` is called again on each reload."""
    settings = load()
    if settings.each_channel:
        raise KowairoError("only analyze takes each channel; run a daemon for each one")
    if source_name(settings) == "file" and not Path(settings.input).exists():
        raise KowairoError(f"there is no file {settings.input}; --input takes mic, a file or -")
    with contextlib.ExitStack() as stack:
        await _Daemon(settings, load, stack).run()


class _Daemon:
    def __init__(
        self, settings: Settings, load: Callable[[], Settings], stack: contextlib.ExitStack
    ) -> None:
        loop = asyncio.get_running_loop()
        self._stop, self._hangup = asyncio.Event(), asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, self._stop.set)
        loop.add_signal_handler(signal.SIGHUP, self._hangup.set)

        # Bound before the models load, so that subscribers are in place for the first word.
        self._publisher = Publisher(settings.endpoint, settings.keys)
        stack.callback(self._publisher.close)
        self._numbering = Numbering(settings.source)
        private = Path(stack.enter_context(_private_folder()))
        private.chmod(0o750)
        socket = Path((settings.control or "").removeprefix("ipc://") or private / "control")
        self._control = control.Control(socket, self._handle)
        stack.callback(self._control.close)

        self._live = LiveSettings(Setup.read(settings))
        realtime = open_source(settings).live
        self._engine = Engine(self._live, self._emit, lanes=min(2, cores()), realtime=realtime)
        self._listener = Listener(self._engine)
        self._reconfiguration = Reconfiguration(load, self._engine, self._listener)
        self._health = Health(self._engine, self._listener, self._emit)
        self._health.control = self._control.address
        self._engine.on_pumped = self._health.tell
        if settings.record:
            recorder = Recorder(Path(settings.record), settings.record_limit_mb)
            stack.callback(recorder.close)
            self._health.recorder, self._engine.on_finished = recorder, partial(_record, recorder)
            log.warning("recording utterances in %s", settings.record)

    async def run(self) -> None:
        engine = self._engine
        try:
            await first_of(
                self._listen(),
                self._stop.wait(),
                self._health.beat(),
                self._greet_subscribers(),
                self._control.serve(),
                engine.watch(),
            )
        finally:
            systemd.notify("STOPPING=1")
            self._health.phase = "stopping"
            self._listener.stop()
            try:
                await first_of(engine.drain(), asyncio.sleep(_DRAIN_S))
                engine.scheduler.abandon("stopping", time.monotonic())
                engine.pump()
                self._health.tell(always=True)
            finally:
                await engine.stop()

    async def _listen(self) -> None:
        await self._engine.start()
        loop = asyncio.get_running_loop()

        def opened() -> None:
            if self._health.phase == "starting":
                loop.call_soon_threadsafe(self._ready)

        await first_of(in_thread(lambda: self._listener.run(opened)), self._reload_on_hangup())
        await self._engine.drain()

    def _ready(self) -> None:
        if self._health.phase == "starting":
            self._health.phase = None
            self._health.tell()
            systemd.notify("READY=1")
            log.info("publishing on %s", self._live.settings.endpoint)

    async def _reload_on_hangup(self) -> None:
        while await self._hangup.wait():
            self._hangup.clear()
            with contextlib.suppress(KowairoError):  # already logged
                await self._reconfiguration.reload()

    async def _greet_subscribers(self) -> None:
        """A status at once tells a new subscriber that it will miss nothing from here on."""
        while True:
            await self._publisher.subscription()
            self._health.tell(always=True)
            await asyncio.sleep(0.02)

    async def _handle(self, request: control.Request) -> dict[str, Any]:
        now, echo = time.monotonic(), self._live.settings.echo_ms / 1000
        match request:
            case control.StatusRequest():
                pass
            case control.MuteRequest(seconds):
                self._listener.mute.begin(now, seconds, echo)
            case control.UnmuteRequest():
                self._listener.mute.end(now, echo)
            case control.SpeakingRequest(duration, text):
                self._listener.robot.announce(now, duration, text, echo)
            case _ if self._health.phase:
                raise KowairoError(f"the daemon is {self._health.phase}; try again in a moment")
            case control.SpeakerRequest(name):
                await self._reconfiguration.use_speaker(name)
            case control.PhrasesRequest(lines):
                await self._reconfiguration.use_list("phrases", lines)
            case control.IntentsRequest(lines):
                await self._reconfiguration.use_list("intents", lines)
            case control.ReloadRequest():
                await self._reconfiguration.reload()
        self._health.tell()
        status = self._health.status().to_dict()
        for name in ("type", "v", "run", "seq", "time"):
            del status[name]
        settings = self._live.settings
        return {**status, "source": settings.source, "speaker": settings.speaker}

    def _emit(self, event: Event) -> None:
        self._publisher.publish(self._numbering(event))


def _record(recorder: Recorder, entry: PendingUtterance) -> None:
    if entry.finals and entry.analysis:
        *_, final = entry.analysis.results[FEELING]
        assert isinstance(final, UtteranceFinal)
        recorder.record(entry.analysis.results.utterance.samples, replace(final, **entry.common))


def _private_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="kowairo-", dir=paths.runtime_dir())
