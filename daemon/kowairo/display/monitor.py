"""The live terminal view."""

import time
from dataclasses import dataclass

from rich.box import ASCII
from rich.console import Console, ConsoleOptions, Group, RenderResult
from rich.layout import Layout
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from kowairo import events
from kowairo.client import Subscriber
from kowairo.display import lines
from kowairo.display.lanes import SPAN_S, Lanes
from kowairo.display.plane import Plane
from kowairo.display.watch import Notice, watch
from kowairo.text import printable

_QUIETEST_DB = -70.0
_REDRAW_S = 0.1


@dataclass
class _Said:
    """One entry of the transcript: an utterance or a keyword."""

    text: str = ""
    command: str = ""
    emotion: str = ""
    style: str = "bright_black"


class View:
    """What the screen shows, built from events. Rich renders it at any terminal size."""

    def __init__(self) -> None:
        self._status: events.Status | None = None
        self._speaking = False
        self._notice = "connecting"
        self._plane, self._lanes = Plane(), Lanes()
        self._said: dict[tuple[str, str, int], _Said] = {}

    def take(self, item: events.Event | Notice) -> None:
        if isinstance(item, Notice):
            self._notice = f"{time.strftime('%H:%M:%S')} {item.text}"
            if item.absent:
                self._status, self._speaking = None, False
        elif isinstance(item, events.Status):
            self._status, self._speaking = item, item.speaking
            self._notice = "" if self._notice == "connecting" else self._notice
        elif isinstance(item, events.Keyword):
            text = f"! {lines.keyword(item.to_dict())}"
            self._said[item.run, "keyword", item.seq] = _Said(text, style="bold red")
        elif isinstance(item, events.SpeechEvent):
            key = item.run, "utterance", item.utterance
            self._take_speech(item, self._said.setdefault(key, _Said()))
        if len(self._said) > 100:
            del self._said[next(iter(self._said))]

    def _take_speech(self, event: events.SpeechEvent, said: _Said) -> None:
        if isinstance(event, events.RecognitionFinal | events.UtteranceFinal):
            who = lines.who(event.to_dict())
            said.text = (f"[{who}] " if who else "") + (event.text or "(no words)")
            said.command, said.style = lines.command(event.to_dict()), "bold"
        match event:
            case events.SpeechStart() | events.SpeechEnd():
                self._speaking = event.end is None
            case events.RecognitionPartial():
                said.text = f"{event.text} ..."
            case events.EmotionPartial():
                self._plane.add(event.valence, event.arousal)
            case events.EmotionFinal():
                self._take_emotion(event, event.confidence, said)
            case events.UtteranceFinal():
                self._take_emotion(event, event.emotion_confidence, said)
                self._lanes.take(event)
            case events.UtteranceDropped():
                said.text, said.style = f"(dropped: {event.reason})", "yellow"

    def _take_emotion(
        self, event: events.EmotionFinal | events.UtteranceFinal, confidence: float, said: _Said
    ) -> None:
        if not confidence:
            said.emotion = event.label
        elif not said.emotion:
            said.emotion = f"{event.label}  v {event.valence:+.2f}  a {event.arousal:+.2f}"
            self._plane.add(event.valence, event.arousal)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = options.max_width
        lanes = self._lanes.render(width - 4, max(0, (console.height - 12) // 3))
        lanes_height = len(lanes) + 2 if lanes else 0
        height = max(5, console.height - 6 - lanes_height)
        plane = min(2 * height + 1, width // 2 - 2) | 1
        emotion = Panel(self._plane.render(plane, height), ASCII, title="emotion")
        transcript = self._transcript(console, max(8, width - plane - 8), height)
        voices = Panel(Group(*lanes), ASCII, title=f"voices, last {SPAN_S} s")
        screen, middle = Layout(), Layout()
        middle.split_row(
            Layout(emotion, size=plane + 4), Layout(Panel(transcript, ASCII, title="transcript"))
        )
        screen.split_column(
            Layout(self._header(width), size=2),
            middle,
            Layout(voices, size=lanes_height, visible=bool(lanes)),
            Layout(self._footer(), size=2),
        )
        yield screen

    def _header(self, width: int) -> Group:
        status = self._status
        state = status.state if status else "no daemon"
        top = Text(f" kowairo {printable(status.source) if status else ''}  ", "bold", no_wrap=True)
        top.append(
            f" {printable(state)} ", "black on " + ("green" if state == "listening" else "yellow")
        )
        top.append("  SPEAKING" if self._speaking else "", "bold green")
        if not status or status.level_db is None:
            return Group(top, Text(" input  none"))
        cells = max(10, width - 36)
        filled = round(cells * min(1, max(0, 1 - status.level_db / _QUIETEST_DB)))
        meter = Text(" input [", no_wrap=True)
        meter.append("#" * filled, "red" if status.level_db > -6 else "green")
        meter.append(f"{' ' * (cells - filled)}] {status.level_db:4.0f} dB")
        meter.append("" if status.floor_db is None else f"  floor {status.floor_db:4.0f} dB")
        return Group(top, meter)

    def _transcript(self, console: Console, width: int, height: int) -> Group:
        shown: list[Text] = []
        for said in list(self._said.values())[-height:]:
            shown += Text(printable(said.text or "..."), said.style).wrap(console, width)
            for note in filter(None, (said.command, said.emotion)):
                shown += Text(f"  {printable(note)}", "cyan").wrap(console, width)
        return Group(*shown[-height:])

    def _footer(self) -> Group:
        status = self._status or events.Status(state="")
        latency = "-" if status.latency_ms is None else f"{status.latency_ms:.0f} ms"
        drops = ", ".join(
            f"{count} {name.removeprefix('dropped_')}"
            for name, count in status.counters.items()
            if name.startswith("dropped_")
        )
        figures = f" latency {latency}   utterances {status.counters.get('utterances', 0)}"
        return Group(
            Text(printable(f"{figures}   dropped {drops or 0}"), no_wrap=True),
            Text(f" {printable(status.detail or self._notice)}", "yellow", no_wrap=True),
        )


def monitor(endpoint: str, keys: str | None) -> None:
    """Show the view until interrupted. It is redrawn only on a change, to be kind to SSH."""
    view, drawn, stale = View(), 0.0, True
    with (
        Subscriber(endpoint, keys=keys) as subscriber,
        Live(view, screen=True, auto_refresh=False) as live,
    ):
        for item in watch(subscriber, endpoint, _REDRAW_S):
            if item:
                view.take(item)
                stale = True
            if stale and time.monotonic() - drawn >= _REDRAW_S:
                live.refresh()
                drawn, stale = time.monotonic(), False
