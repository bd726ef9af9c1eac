"""The input thread of the daemon: source to 16 kHz to cuts, through faults and mutes."""

import contextlib
import logging
import os
import threading
import time
from collections.abc import Callable, Generator, Iterator
from typing import cast

import numpy as np

from kowairo.audio.conversion import Converter
from kowairo.audio.levels import SILENCE_DB, level_db
from kowairo.audio.utterances import Attention, Cutter
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import FRAME, RATE, Block, Samples, Source, load_plugin, plugins
from kowairo.service.input.dead_input import DeadInput
from kowairo.service.input.feed import Feed
from kowairo.service.input.mute import Mute, RobotSpeech
from kowairo.service.scheduling.engine import Engine

log = logging.getLogger(__name__)

_RETRY_S = 1.0
_QUIET_BATCH = 12 * FRAME  # this much of a quiet room is cut at once, which costs far less
_KEYWORD_S = 0.7  # a keyword that is found this soon after the robot talked may have overlapped it


def source_name(settings: Settings) -> str:
    """The source plugin for `settings.input`: "-" is the pipe, and a path is a file."""
    if settings.input == "-":
        return "pipe"
    return settings.input if settings.input in plugins("sources") else "file"


def open_source(settings: Settings) -> Source:
    return load_plugin("sources", source_name(settings))(settings)


class Listener:
    """`run` belongs to the input thread. The loop reads the attributes, and calls the rest."""

    def __init__(self, engine: Engine) -> None:
        self._live, settings = engine.live, engine.live.settings
        detector = load_plugin("detectors", settings.detector)()
        self._cutter = Cutter(detector, settings, patient=not engine.realtime)
        self._feed = Feed(self._cutter, engine)
        self._stopped = threading.Event()
        self._reopen = False
        self._peak_db: float | None = None
        self._overflows = 0
        self._quiet: list[Samples] = []  # the blocks that wait for their batch to fill
        self.mute, self.robot = Mute(), RobotSpeech()
        self.fault: str | None = None
        self.floor_db: float | None = None

    @property
    def _settings(self) -> Settings:
        return self._live.settings

    @property
    def busy_since(self) -> float | None:
        """When work on the current block began; None while waiting for one."""
        return self._feed.busy_since

    @property
    def counters(self) -> dict[str, int]:
        return {"overflows": self._overflows, "background_s": self._cutter.ignored_s}

    def run(self, opened: Callable[[], None]) -> None:
        """Listen until stored input ends, or `stop`. `opened` is called after the first try."""
        source = open_source(self._settings)
        if source.live:
            return self._run_live(opened)
        opened()
        converter = Converter(self._settings.channel)
        paced = source_name(self._settings) == "file"
        due = time.monotonic()
        try:
            for block in source.blocks():
                for piece in _pieces(converter.convert(block), FRAME if paced else RATE):
                    due += len(piece) / RATE
                    if self._stopped.wait(max(0, due - time.monotonic()) if paced else 0):
                        return None
                    self._push(piece, due if paced else time.monotonic())
            self._deliver(converter.flush(), time.monotonic())
        finally:
            self._feed.deliver(self._cutter.finish, time.monotonic())
        return None

    def settings_changed(self, old: Settings) -> None:
        """Follow the live settings. Another device or channel is opened at once."""
        new = self._settings
        if (old.device, old.channel) != (new.device, new.channel):
            self._reopen = True
        self._cutter.configure(new)

    def stop(self) -> None:
        """Close the open utterance, and deliver nothing more."""
        self._stopped.set()
        self._feed.stop()

    def attention(self, first: float, last: float) -> Attention:
        """What may be heard of the audio that was captured between these times."""
        if self._settings.barge_in:
            return Attention.EVERYTHING
        if self.mute.covers(first, last):
            return Attention.NOTHING
        return Attention.KEYWORDS if self.robot.covers(first, last) else Attention.EVERYTHING

    def take_peak_db(self) -> float | None:
        """The loudest block since the last call, or None if none came."""
        peak, self._peak_db = self._peak_db, None
        return peak

    def _run_live(self, opened: Callable[[], None]) -> None:
        waits = self._settings.wait_for_device
        waits = "NOTIFY_SOCKET" in os.environ if waits is None else waits
        dead = DeadInput()
        while not self._stopped.is_set():
            self._reopen, dead.seconds = False, 0.0
            converter = Converter(self._settings.channel or 0)
            blocks = cast(Generator[Block, None, None], open_source(self._settings).blocks())
            try:
                with contextlib.closing(blocks):
                    for block in blocks:
                        waits = True
                        self._take_live(block, converter.convert(block), dead, opened)
                        if self._reopen or self._stopped.is_set():
                            break
            except (KowairoError, OSError) as error:
                if not waits:
                    raise
                self._report(str(error))
                opened()
            self._feed.deliver(lambda: self._cutter.interrupt("fault"), time.monotonic())
            self._stopped.wait(0 if self._reopen else _RETRY_S)

    def _take_live(
        self, block: Block, samples: Samples, dead: DeadInput, opened: Callable[[], None]
    ) -> None:
        seconds = len(block.samples) / block.rate
        if dead.call_for_reopening(samples, seconds):
            self._reopen = True  # The loop sets it too, so an older value is never written back.
        if dead.lasting:
            self._report("the microphone gives only zeros; is it muted?")
        elif not dead.reopened:
            self._report(None)
        opened()
        self._overflows += block.lost
        self._push(samples, (block.captured or time.monotonic()) + seconds)

    def _report(self, fault: str | None) -> None:
        if fault != self.fault:
            self.fault = fault
            log.log(logging.WARNING if fault else logging.INFO, "%s", fault or "input is back")

    def _push(self, samples: Samples, captured: float) -> None:
        """Deliver a block, unless it is of a quiet room, on which nobody waits."""
        level = level_db(samples)
        self._peak_db = max(self._peak_db or SILENCE_DB, level)
        unfilled = sum(map(len, self._quiet)) + len(samples) < _QUIET_BATCH
        if unfilled and self._cutter.at_rest(level) and not self._silenced(samples, captured):
            self._quiet.append(samples)
        else:
            self._deliver(samples, captured)

    def _deliver(self, samples: Samples, captured: float) -> None:
        first = self._began(samples, captured)
        attention = self.attention(first, captured)
        if self._silenced(samples, captured):
            self._cutter.robot_speaks()
        lately = first - _KEYWORD_S
        joined, self._quiet = np.concatenate([*self._quiet, samples]), []
        self._feed.deliver(
            lambda: self._cutter.push(joined, attention),
            captured,
            playback=self._settings.barge_in and self._playing(first, captured),
            robot_text=self.robot.text_since(lately) if self._playing(lately, captured) else None,
        )
        self.floor_db = self._cutter.floor_db

    def _began(self, samples: Samples, captured: float) -> float:
        """A pipe may deliver in bursts, so all that is known of its audio is when it came."""
        return captured - (0 if self._settings.input == "-" else len(samples) / RATE)

    def _silenced(self, samples: Samples, captured: float) -> bool:
        """Whether the block falls into a mute or into the robot's talk."""
        first = self._began(samples, captured)
        return self.mute.covers(first, captured) or self.robot.covers(first, captured)

    def _playing(self, first: float, last: float) -> bool:
        """Whether the robot was talking. With barge-in, a mute means nothing else."""
        muted = self._settings.barge_in and self.mute.covers(first, last)
        return muted or self.robot.covers(first, last)


def _pieces(samples: Samples, size: int) -> Iterator[Samples]:
    return (samples[start : start + size] for start in range(0, len(samples), size))
