"""Audio files of any common format, decoded by FFmpeg a block at a time."""

import io
import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import numpy as np

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import Block

log = logging.getLogger(__name__)

_FORMATS = "WAV, FLAC, MP3, Ogg, Opus or M4A"


class AudioFile:
    """The first audio stream of the file `settings.input`, in blocks of about a second."""

    live = False

    def __init__(self, settings: Settings) -> None:
        self._path = Path(settings.input)

    def blocks(self) -> Iterator[Block]:
        try:
            with (
                self._path.open("rb") as file,
                av.open(file, "r", options=_options(file)) as container,
            ):
                if not container.streams.audio:
                    raise KowairoError(f"{self._path} has no sound; give a {_FORMATS} file")
                stream = container.streams.audio[0]
                floats = av.AudioResampler("flt", frame_size=stream.rate)
                for decoded in self._decoded(container, stream):
                    yield from map(_block, floats.resample(decoded))
                yield from map(_block, floats.resample(None))
        except (av.FFmpegError, ValueError) as error:
            raise KowairoError(
                f"cannot decode {self._path}: it is damaged or not audio; give a {_FORMATS} file"
            ) from error
        except OSError as error:
            raise KowairoError(
                f"cannot read {self._path}: {error.strerror}; check the path"
            ) from error

    def _decoded(self, container: Any, stream: Any) -> Iterator[av.AudioFrame]:
        """What can be decoded. A last packet that was cut short is not worth a word."""
        good = bad = 0
        skipped = False
        for packet in container.demux(stream):
            try:
                for frame in packet.decode():
                    good, skipped = good + 1, bool(bad)
                    yield frame
            except av.InvalidDataError:
                bad += 1
        if bad and not good:
            raise ValueError("nothing decodes")
        if skipped:
            log.warning("%s is damaged; %d pieces of it were skipped", self._path, bad)


def _options(file: io.BufferedReader) -> dict[str, str]:
    options = {"protocol_whitelist": "none"}  # a playlist in disguise opens nothing else
    head = file.peek(8)[:8]
    stated = int.from_bytes(head[4:], "little") + 8
    if head.startswith(b"RIFF") and stated < os.fstat(file.fileno()).st_size - 1:
        options["ignore_length"] = "1"  # the recorder was killed before it corrected the header
    return options


def _block(frame: av.AudioFrame) -> Block:
    samples = np.asarray(frame.to_ndarray(), np.float32)
    return Block(samples.reshape(frame.samples, -1), frame.sample_rate)
