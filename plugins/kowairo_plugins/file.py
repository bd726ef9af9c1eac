"""Audio files of any common format, decoded by FFmpeg a block at a time."""

import io
import logging
import os
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import av
import numpy as np

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import Block

log = logging.getLogger(__name__)

_FORMATS = "WAV, FLAC, MP3, Ogg, Opus or M4A"
_JITTER_S = 0.1  # timestamps that are off by less than this are only imprecise
_LONGEST_GAP_S = 3600  # a longer jump of the timestamps is a clock that was reset


class AudioFile:
    """The first audio stream of the file `settings.input`, in blocks of about a second."""

    live = False

    def __init__(self, settings: Settings) -> None:
        self._path = Path(settings.input)

    def blocks(self) -> Iterator[Block]:
        try:
            with self._path.open("rb") as file:
                yield from decode(file, str(self._path), _outgrew_header(file), in_seconds=True)
        except OSError as error:
            raise KowairoError(
                f"cannot read {self._path}: {error.strerror}; check the path"
            ) from error


def decode(file: Any, name: str, endless: bool, in_seconds: bool) -> Iterator[Block]:
    """The first audio stream of an open file, whose rate and channels may change on the way.

    With `endless`, the length in a WAV header is ignored. With `in_seconds`, blocks last a
    second; otherwise each comes as soon as it is decoded.
    """
    options = {"protocol_whitelist": "none"}  # a playlist in disguise opens nothing else
    options |= {"ignore_length": "1"} if endless else {}
    options |= {} if in_seconds else {"probesize": "32", "analyzeduration": "1"}
    try:
        # Tags are not used, and recorders write them in any encoding, such as Shift JIS.
        with av.open(file, "r", options=options, metadata_errors="ignore") as container:
            if not container.streams.audio:
                raise KowairoError(f"{name} has no sound; give a {_FORMATS} file")
            frames = _on_time(_frames(container, name), (container.start_time or 0) / av.time_base)
            for (rate, *_), alike in groupby(frames, _format):
                floats = av.AudioResampler("flt", frame_size=rate if in_seconds else None)
                for frame in chain(alike, [None]):
                    yield from map(_block, floats.resample(frame))
    except (av.FFmpegError, ValueError) as error:
        raise KowairoError(
            f"cannot decode {name}: it is damaged or not audio; give a {_FORMATS} file"
        ) from error


def _frames(container: Any, name: str) -> Iterator[av.AudioFrame]:
    """What can be decoded. A last packet that was cut short causes no warning."""
    good = bad = 0
    skipped = False
    for packet in container.demux(container.streams.audio[0]):
        try:
            for frame in packet.decode():
                good, skipped = good + 1, bool(bad)
                yield frame
        except av.InvalidDataError:
            bad += 1
    if bad and not good:
        raise ValueError("nothing decodes")
    if skipped:
        log.warning("%s is damaged; %d pieces of it were skipped", name, bad)


def _on_time(frames: Iterator[av.AudioFrame], due: float) -> Iterator[av.AudioFrame]:
    """The frames with silence in their gaps, so that times agree with a player's.

    `due` is the container's first timestamp, in seconds.
    """
    for frame in frames:
        gap = 0.0 if frame.time is None else frame.time - due
        if abs(gap) > _JITTER_S:
            due += gap
            missing = round(gap * frame.sample_rate) if gap < _LONGEST_GAP_S else 0
            for done in range(0, missing, frame.sample_rate):
                yield _silence(frame, min(frame.sample_rate, missing - done))
        due += frame.samples / frame.sample_rate
        yield frame


def _silence(like: av.AudioFrame, length: int) -> av.AudioFrame:
    frame = av.AudioFrame("flt", like.layout, length)
    frame.planes[0].update(bytes(frame.planes[0].buffer_size))
    frame.sample_rate = like.sample_rate
    return frame


def _format(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.sample_rate, frame.layout.name, frame.format.name


def _outgrew_header(file: io.BufferedReader) -> bool:
    """Whether this is a WAV file whose recorder was killed before it corrected the length."""
    head = file.peek(8)[:8]
    stated = int.from_bytes(head[4:], "little") + 8
    return head.startswith(b"RIFF") and stated < os.fstat(file.fileno()).st_size - 1


def _block(frame: av.AudioFrame) -> Block:
    samples = np.asarray(frame.to_ndarray(), np.float32)
    return Block(samples.reshape(frame.samples, -1), frame.sample_rate)
