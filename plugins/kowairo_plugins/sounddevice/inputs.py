"""What every kind of audio input has in common, and finding one by a part of its name."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kowairo.errors import KowairoError

BLOCK_S = 0.032
SERVER_RATE = 48_000
"""The rate that is asked of a sound server. Nearly all run at it, and all can convert to it."""

Read = Callable[[], tuple[bytes, float, bool]]
"""Waits for the next block of an open input.

It returns float32 samples, the seconds since the first was captured, and whether any were lost.
"""


@dataclass(frozen=True)
class Input:
    """A device of ALSA, or a source of a sound server."""

    index: int
    name: str
    channels: int
    rate: int
    default: bool
    description: str = ""
    monitor: bool = False
    """It carries what is played on an output, and not what a microphone hears."""

    @property
    def block_frames(self) -> int:
        return round(BLOCK_S * self.rate)

    @property
    def block_bytes(self) -> int:
        return 4 * self.channels * self.block_frames


def plain(name: str) -> str:
    """A name without differences of case and width."""
    return unicodedata.normalize("NFKC", name).casefold().strip()


def named(inputs: Sequence[Input], name: str) -> Input | None:
    """The input with this name, or the only one whose name or description holds it.

    Many microphones have an output too, so a monitor matches only if `name` says "monitor".
    """
    wanted = plain(name)
    matches = [one for one in inputs if one.name == name] or [
        one
        for one in inputs
        if wanted in plain(f"{one.name}\n{one.description}")
        and (not one.monitor or "monitor" in wanted)
    ]
    if len(matches) > 1:
        names = ", ".join(repr(one.name) for one in matches)
        raise KowairoError(f"{name!r} matches several microphones; choose one of {names}")
    return matches[0] if matches else None


def check_channel(chosen: Input, channel: int) -> None:
    if channel >= chosen.channels:
        raise KowairoError(
            f"{chosen.name!r} has no channel {channel}; choose 0 to {chosen.channels - 1}"
        )
