"""Recognising a decoder that has begun to repeat itself."""

import re

_LOOP = re.compile(r"(.{1,60}?)\1{4,}", re.DOTALL)
_DRONE = re.compile(r"\D?(\D)\1{3,}")
_SUSPECT = re.compile(r"^(.+)\1+$|(.{5,})\2|(.{2,})\3{2,}|(\D)\4{4,}")


def suspicious(text: str) -> bool:
    """Whether `text` repeats itself. People do too, so this only calls for a second look."""
    return bool(_SUSPECT.search(re.sub(r"\W", "", text.lower())))


def droning(text: str) -> bool:
    """Whether `text` is one letter over and over, as Whisper writes a motor or a howl."""
    return bool(_DRONE.fullmatch(re.sub(r"\W", "", text.lower())))


def without_loop(text: str) -> str:
    """The text of a decoder that never stopped, up to the end of its loop's first turn."""
    loops = [loop for loop in _LOOP.finditer(text) if len(text) - loop.end() <= len(loop[1]) + 1]
    return text[: loops[0].end(1)] if loops else text
