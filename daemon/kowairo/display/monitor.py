"""The live terminal view."""

import time
from collections import deque
from dataclasses import dataclass

from rich.box import ASCII
from rich.console import Console, ConsoleOptions, Group, RenderResult
from rich.layout import Layout
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from kowairo import events
from kowairo.client import Subscriber
from kowairo.display.watch import Notice, watch
from kowairo.text import printable

_TRAIL_S = 20.0
# ASCII alone: a Japanese terminal may draw dots and box lines two cells wide.
_TRAIL = ((".", "bright_black"), ("o", "blue"), ("o", "cyan"), ("O", "bright_cyan"))
_QUIETEST_DB = -70.0
_REDRAW_S = 0.1


@dataclass
class _Said:
    text: str = ""
    note: str = ""
    style: str = "bright_black"


class View:
    """What the screen shows, built from events. Rich renders it at any terminal size."""

    def __init__(self) -> None:
        self._status: events.Status | None = None
        self._speaking = False
        self._notice = "connecting"
        self._trail: deque[tuple[float, float, float]] = deque(maxlen=64)
        self._said: dict[tuple[str, int], _Said] = {}

    def take(self, item: events.Event | Notice) -> None:
        if isinstance(item, Notice):
            self._notice = f"{time.strftime('%H:%M:%S')} {item.text}"
            if item.absent:
                self._status, self._speaking = None, False
        elif isinstance(item, events.Status):
            self._status, self._speaking = item, item.speaking
            self._notice = "" if self._notice == "connecting" else self._notice
        elif isinstance(item, events.SpeechEvent):
            self._take_speech(item, self._said.setdefault((item.run, item.utterance), _Said()))
            if len(self._said) > 100:
                del self._said[next(iter(self._said))]

    def _take_speech(self, event: events.SpeechEvent, said: _Said) -> None:
        match event:
            case events.SpeechStart() | events.SpeechEnd():
                self._speaking = event.end is None
            case events.RecognitionPartial():
                said.text = f"{event.text} ..."
            case events.RecognitionFinal():
                said.text, said.style = event.text or "(no words)", "bold"
                said.note = f"-> {event.phrase}  " if event.phrase else ""
            case events.EmotionPartial() | events.EmotionFinal():
                self._trail.append((time.monotonic(), event.valence, event.arousal))
                if isinstance(event, events.EmotionFinal):
                    said.note += f"{event.label}  v {event.valence:+.2f}  a {event.arousal:+.2f}"
            case events.UtteranceDropped():
                said.text, said.style = f"(dropped: {event.reason})", "yellow"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width, height = options.max_width, max(5, console.height - 6)
        plane = min(2 * height + 1, width // 2 - 2) | 1
        transcript = self._transcript(console, max(8, width - plane - 8), height)
        screen, middle = Layout(), Layout()
        middle.split_row(
            Layout(Panel(self._plane(plane, height), ASCII, title="emotion"), size=plane + 4),
            Layout(Panel(transcript, ASCII, title="transcript")),
        )
        screen.split_column(
            Layout(self._header(width), size=2), middle, Layout(self._footer(), size=2)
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

    def _plane(self, width: int, height: int) -> Text:
        height -= 1 - height % 2
        x0, y0 = width // 2, height // 2
        grid = [[(" ", "")] * width for _ in range(height)]
        for y in range(height):
            grid[y][x0] = ("|", "bright_black")
        grid[y0] = [("+" if x == x0 else "-", "bright_black") for x in range(width)]
        for word, x, y in (
            ("aroused", x0 - 3, 0),
            ("sleepy", x0 - 3, height - 1),
            ("unpleasant", 0, y0 + 1),
            ("pleasant", width - 8, y0 + 1),
        ):
            grid[y][max(0, x) : x + len(word)] = [(letter, "bright_black") for letter in word]
        for number, (when, valence, arousal) in enumerate(self._trail, 1):
            fresh = 1 - (time.monotonic() - when) / _TRAIL_S
            if fresh > 0:
                latest = number == len(self._trail)
                mark = ("@", "bold yellow") if latest else _TRAIL[min(3, int(4 * fresh))]
                grid[round(y0 * (1 - arousal))][round(x0 * (1 + valence))] = mark
        return Text("\n", no_wrap=True).join(Text.assemble(*row) for row in grid)

    def _transcript(self, console: Console, width: int, height: int) -> Group:
        lines: list[Text] = []
        for said in list(self._said.values())[-height:]:
            lines += Text(printable(said.text or "..."), said.style).wrap(console, width)
            if said.note:
                lines += Text(f"  {printable(said.note)}", "cyan").wrap(console, width)
        return Group(*lines[-height:])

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
