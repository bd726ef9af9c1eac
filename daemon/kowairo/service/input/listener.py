"""The input thread of the daemon: source to 16 kHz to cuts, through faults and mutes."""

import contextlib
import logging
import os
import threading
import time
from collections.abc import Callable, Generator, Iterator
from typing import cast

from kowairo.audio.conversion import Converter
from kowairo.audio.levels import SILENCE_DB, level_db
from kowairo.audio.utterances import Cut, Cutter
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import FRAME, RATE, Block, Samples, Source, load_plugin, plugins
from kowairo.service.input.dead_input import DeadInput
from kowairo.service.input.mute import Mute
from kowairo.service.scheduling.engine import Engine
from kowairo.service.scheduling.jobs import Heard

log = logging.getLogger(__name__)

_RETRY_S = 1.0


def source_name(settings: Settings) -> str:
    """The source plugin for `settings.input`: "-" is the pipe, and a path is a file."""
    if settings.input == "-":
        return "pipe"
    return settings.input if settings.input in plugins("sources") else "file"


def open_source(settings: Settings) -> Source:
    return load_plugin("sources", source_name(settings))(settings)


class Listener:
    """`run` belongs to the input thread. The loop reads the attributes, and calls the rest."""

    def __init__(self, settings: Settings, engine: Engine, mute: Mute) -> None:
        self._settings, self._engine, self._mute = settings, engine, mute
        self._cutter = Cutter(load_plugin("detectors", settings.detector)(), settings)
        self._lock = threading.Lock()  # keeps cuts in order when `stop` closes an utterance
        self._stopped = threading.Event()
        self._reopen = False
        self._peak_db: float | None = None
        self.fault: str | None = None
        self.floor_db: float | None = None
        self._overflows = 0
        self.busy_since: float | None = None
        """When work on the current block began; None while waiting for one."""

    def run(self, opened: Callable[[], None]) -> None:
        """Listen until stored input ends, or `stop`. `opened` is called after the first try."""
        source = open_source(self._settings)
        if source.live:
            return self._run_live(opened)
        opened()
        converter = Converter(self._settings.channel)
        paced = source_name(self._settings) == "file"
        origin = time.monotonic()
        try:
            for block in source.blocks():
                for piece in _pieces(converter.convert(block), FRAME if paced else RATE):
                    due = origin + (self._cutter.length + len(piece)) / RATE
                    if self._stopped.wait(max(0, due - time.monotonic()) if paced else 0):
                        return None
                    self._push(piece, due if paced else time.monotonic())
            self._push(converter.flush(), time.monotonic())
        finally:
            self._deliver(self._cutter.finish, time.monotonic())
        return None

    def configure(self, settings: Settings) -> None:
        """Take new settings. Another device or channel is opened at once."""
        old, self._settings = self._settings, settings
        self._reopen |= (old.device, old.channel) != (settings.device, settings.channel)
        self._cutter.configure(settings)

    def stop(self) -> None:
        """Close the open utterance, and deliver nothing more."""
        with self._lock:
            self._stopped.set()
            cuts = self._cutter.interrupt("stopping")
            self._engine.submit(Heard(cuts, self._cutter.length / RATE, time.monotonic()))

    @property
    def counters(self) -> dict[str, int]:
        return {"overflows": self._overflows, "background_s": self._cutter.ignored_s}

    def take_peak_db(self) -> float | None:
        """The loudest block since the last call, or None if none came."""
        peak, self._peak_db = self._peak_db, None
        return peak

    def _run_live(self, opened: Callable[[], None]) -> None:
        waits = self._settings.wait_for_device
        waits = "NOTIFY_SOCKET" in os.environ if waits is None else waits
        zeros = DeadInput()
        while not self._stopped.is_set():
            self._reopen, zeros.seconds = False, 0.0
            converter = Converter(self._settings.channel or 0)
            blocks = cast(Generator[Block, None, None], open_source(self._settings).blocks())
            try:
                with contextlib.closing(blocks):
                    for block in blocks:
                        waits = True
                        self._take_live(block, converter.convert(block), zeros, opened)
                        if self._reopen or self._stopped.is_set():
                            break
            except (KowairoError, OSError) as error:
                if not waits:
                    raise
                self._report(str(error))
                opened()
            self._deliver(lambda: self._cutter.interrupt("fault"), time.monotonic())
            self._stopped.wait(0 if self._reopen else _RETRY_S)

    def _take_live(
        self, block: Block, samples: Samples, zeros: DeadInput, opened: Callable[[], None]
    ) -> None:
        seconds = len(block.samples) / block.rate
        self._reopen |= zeros.call_for_reopening(samples, seconds)
        if zeros.lasting:
            self._report("the microphone gives only zeros; is it muted?")
        elif not zeros.reopened:
            self._report(None)
        opened()
        self._overflows += block.lost
        self._push(samples, (block.captured or time.monotonic()) + seconds)

    def _report(self, fault: str | None) -> None:
        if fault != self.fault:
            self.fault = fault
            log.log(logging.WARNING if fault else logging.INFO, "%s", fault or "input is back")

    def _push(self, samples: Samples, captured: float) -> None:
        # A pipe may deliver in bursts, so all that is known of its audio is when it came.
        span = 0 if self._settings.input == "-" else len(samples) / RATE
        playback = self._mute.covers(captured - span, captured)
        muted = playback and not self._settings.barge_in
        self._peak_db = max(self._peak_db or SILENCE_DB, level_db(samples))
        self._deliver(lambda: self._cutter.push(samples, muted), captured, playback and not muted)

    def _deliver(
        self, cut: Callable[[], list[Cut]], captured: float, playback: bool = False
    ) -> None:
        with self._lock:
            if self._stopped.is_set():
                return
            self.busy_since = time.monotonic()
            cuts, so_far = cut(), self._cutter.heard()
            self.floor_db, self.busy_since = self._cutter.floor_db, None
            if not cuts and so_far is None:
                return  # a quiet room does not wake the loop
            heard = Heard(cuts, self._cutter.length / RATE, captured, so_far, playback)
            self._engine.submit(heard)
        self._engine.wait_for_room(heard)


def _pieces(samples: Samples, size: int) -> Iterator[Samples]:
    return (samples[start : start + size] for start in range(0, len(samples), size))
