"""When the daemon was muted, and when the robot was talking."""

import math

_LONGEST_TEXT = 10_000  # characters of the robot's words that are compared with keywords
_MOST_TEXTS = 8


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


class RobotSpeech(Mute):
    """The robot's own talk. It has intervals of its own, so that it never ends a mute."""

    def __init__(self) -> None:
        super().__init__()
        self._texts = [("", math.inf)]  # Each comes with the time at which it was replaced.

    def text_since(self, time: float) -> str:
        """What the robot has been saying since then, as far as it has told."""
        return "\n".join(text for text, replaced in self._texts if replaced > time)

    def announce(self, now: float, seconds: float, text: str | None, echo: float) -> None:
        """The robot talks for `seconds` more. A renewal without a text keeps the earlier one."""
        if text is not None or (seconds and not self.covers(now, now)):
            *earlier, (last, _) = self._texts[-_MOST_TEXTS:]
            self._texts = [*earlier, (last, now + echo), ((text or "")[:_LONGEST_TEXT], math.inf)]
        if seconds:
            self.begin(now, seconds, echo)
        else:
            self.end(now, echo)
