"""The monitor's lanes: when each voice spoke in the last minute, and how it sounded."""

import time
from collections import deque
from dataclasses import dataclass, field

from rich.text import Text

from kowairo.display import lines
from kowairo.events import UtteranceFinal
from kowairo.text import printable

SPAN_S = 60
_KEPT_S = 600.0
"""A voice that has been silent for this long loses its lane."""
_MOST_VOICES = 8
_NAME_CELLS = 12
_MARKS = {
    "neutral": ("=", "white"),
    "happy": ("H", "green"),
    "excited": ("E", "yellow"),
    "angry": ("A", "red"),
    "displeased": ("D", "magenta"),
    "sad": ("S", "blue"),
    "relaxed": ("R", "cyan"),
}
_NO_MARK = ("?", "bright_black")


@dataclass
class _Lane:
    name: str = ""
    note: str = ""
    heard: float = 0.0
    spans: deque[tuple[float, float, str]] = field(default_factory=lambda: deque(maxlen=2 * SPAN_S))
    """The start and end of each utterance on the monotonic clock, and its label."""


class Lanes:
    def __init__(self) -> None:
        self._lanes: dict[tuple[str, str], _Lane] = {}

    def take(self, final: UtteranceFinal) -> None:
        if not (voice := final.voice or final.speaker):
            return
        lane, now = self._lanes.setdefault((final.run, voice), _Lane()), time.monotonic()
        if final.speaker or not lane.name:
            lane.name = lines.who(final.to_dict())
        mood = lines.mood(final.mood).removeprefix("mood")
        lane.note, lane.heard = f"{final.label:10}{mood}", now
        lane.spans.append((now - ((final.end or final.start) - final.start), now, final.label))
        self._lanes = self._latest(_MOST_VOICES)

    def render(self, width: int, most: int) -> list[Text]:
        """A line for each of the `most` voices that spoke last, in the order in which they came."""
        lanes, rendered = self._latest(most).values(), []
        longest_note = max((len(lane.note) for lane in lanes), default=0)
        cells = max(10, width - _NAME_CELLS - 3 - longest_note)
        for lane in lanes:
            line = Text(printable(lane.name), no_wrap=True, overflow="crop")
            line.truncate(_NAME_CELLS, pad=True)
            line.append_text(Text.assemble(" ", *_strip(lane, cells), " ", printable(lane.note)))
            rendered.append(line)
        return rendered

    def _latest(self, most: int) -> dict[tuple[str, str], _Lane]:
        latest = sorted(self._lanes, key=lambda key: -self._lanes[key].heard)[:most]
        oldest = time.monotonic() - _KEPT_S
        return {k: lane for k, lane in self._lanes.items() if k in latest and lane.heard > oldest}


def _strip(lane: _Lane, cells: int) -> list[tuple[str, str]]:
    """A mark and its style for each step of the last minute. The present is on the right."""
    strip, now = [(".", "bright_black")] * cells, time.monotonic()
    for start, end, label in lane.spans:
        first, last = (cells - 1 - int((now - when) / SPAN_S * cells) for when in (start, end))
        for place in range(max(0, first), last + 1):
            strip[place] = _MARKS.get(label, _NO_MARK)
    return strip
