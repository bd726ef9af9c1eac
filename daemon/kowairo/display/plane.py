"""The monitor's plane of valence and arousal, with a fading trail of estimates."""

import time
from collections import deque

from rich.text import Text

_TRAIL_S = 20.0
# Only ASCII is used, because a Japanese terminal may draw dots and box lines two cells wide.
_TRAIL = ((".", "bright_black"), ("o", "blue"), ("o", "cyan"), ("O", "bright_cyan"))


class Plane:
    def __init__(self) -> None:
        self._trail: deque[tuple[float, float, float]] = deque(maxlen=64)

    def add(self, valence: float, arousal: float) -> None:
        self._trail.append((time.monotonic(), min(1, max(-1, valence)), min(1, max(-1, arousal))))

    def render(self, width: int, height: int) -> Text:
        """The plane in an odd `width` of cells, with the latest estimate as "@"."""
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
