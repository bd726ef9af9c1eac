"""When the robot was talking."""

import math


class Mute:
    """Intervals of capture time, so that audio which is still in a buffer is judged rightly."""

    def __init__(self) -> None:
        self._intervals: list[tuple[float, float]] = []  # replaced whole: another thread reads it

    def begin(self, now: float, seconds: float | None, echo: float) -> None:
        """Mute for `seconds` and the room's echo, or until `end`. This replaces a running mute."""
        start = now
        earlier = self._intervals
        if earlier and earlier[-1][1] >= now:
            start, earlier = earlier[-1][0], earlier[:-1]
        self._intervals = [*earlier[-63:], (start, now + echo + (seconds or math.inf))]

    def end(self, now: float, echo: float) -> None:
        """Listen again once the echo has died away."""
        self._intervals = [(start, min(end, now + echo)) for start, end in self._intervals]

    def covers(self, first: float, last: float) -> bool:
        """Whether any of the time from `first` to `last` is muted."""
        return any(start <= last and first < end for start, end in self._intervals)
