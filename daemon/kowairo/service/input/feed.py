"""A cutter joined to the engine: its cuts go there, and verdicts come back."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace

from kowairo.audio.segmenter import Span, Verdict
from kowairo.audio.utterances import Cut, Cutter, Utterance
from kowairo.interfaces import RATE
from kowairo.service.scheduling.engine import Engine
from kowairo.service.scheduling.jobs import Heard, Stream


class Feed:
    """`deliver` belongs to the thread that reads the input. The loop calls the rest."""

    def __init__(
        self, cutter: Cutter, engine: Engine, file: str | None = None, channel: int | None = None
    ) -> None:
        self.cutter, self._engine = cutter, engine
        self._latest = Heard(Stream(self._decide, file, channel), (), 0.0, time.monotonic())
        self._turn = threading.Condition()  # Cuts must reach the engine in their order.
        self._unpaid = 0  # utterances for which no room has been taken yet
        self._stopped = False
        self.busy_since: float | None = None
        """When work on the current block began; None between blocks."""

    def deliver(
        self,
        cut: Callable[[], list[Cut]],
        captured: float,
        playback: bool = False,
        robot_text: str | None = None,
    ) -> None:
        """Submit what `cut` gives. Stored input then waits for its verdicts, and for room."""
        with self._turn:
            if self._stopped:
                return
            self.busy_since, plan = time.monotonic(), self._engine.scheduler.plan
            self.cutter.ask(bool(plan.end_of_turn), bool(plan.speaker_change))
            self._latest = Heard(self._latest.stream, (), 0.0, captured, None, playback, robot_text)
            self._submit(cut())
            self.busy_since = None
            self._turn.wait_for(lambda: self._stopped or not self.cutter.waiting)
            places, self._unpaid = self._unpaid, 0
        for _ in range(0 if self._engine.realtime else places):
            self._engine.room.acquire()

    def foresee(self, spans: list[Utterance]) -> None:
        """Let idle lanes begin with spans that the cutter will probably reach."""
        if spans:
            self._engine.submit(replace(self._latest, foreseen=spans))

    def stop(self) -> None:
        """Close the open utterance, and deliver nothing more."""
        with self._turn:
            self._stopped = True
            self._submit(self.cutter.interrupt("stopping"))
            self._turn.notify()

    def _decide(self, span: Span, verdict: Verdict) -> None:
        with self._turn:
            self._submit(self.cutter.decide(span, verdict))
            self._turn.notify()

    def _submit(self, cuts: list[Cut]) -> None:
        so_far = None if self._engine.queue.in_order else self.cutter.heard()
        if cuts or so_far:  # A quiet room does not wake the loop.
            self._unpaid += sum(isinstance(cut, Utterance) for cut in cuts)
            position = self.cutter.length / RATE
            self._engine.submit(replace(self._latest, cuts=cuts, position=position, so_far=so_far))
