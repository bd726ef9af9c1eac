"""Any rate and channel count to 16 kHz mono."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import soxr

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Block, Samples, load_plugin

_SILENT = 1e-3  # a channel with less than this share of the loudest one's energy is unused


class Converter:
    """Converts one stream, block by block.

    Without a chosen `channel`, silent channels are ignored, stereo is averaged, and of more
    channels the first is taken: on a microphone array that is the processed one.
    """

    def __init__(self, channel: int | None = None) -> None:
        self._channel = channel
        self._energy: Samples | float = 0.0
        self._resampler: soxr.ResampleStream | None = None

    def convert(self, block: Block) -> Samples:
        """The next samples of the converted stream."""
        mono = self._mono(block.samples)
        if block.rate == RATE:
            return mono
        self._resampler = self._resampler or soxr.ResampleStream(block.rate, RATE, 1)
        return self._resampler.resample_chunk(mono)

    def flush(self) -> Samples:
        """The samples that the resampler still holds at the end."""
        empty = np.empty(0, np.float32)
        return self._resampler.resample_chunk(empty, last=True) if self._resampler else empty

    def _mono(self, samples: Samples) -> Samples:
        count = samples.shape[1]
        if self._channel is not None and self._channel >= count:
            raise KowairoError(
                f"there is no channel {self._channel}; the input has channels 0 to {count - 1}"
            )
        if self._channel is not None:
            samples, count = samples[:, self._channel, None], 1
        if not np.isfinite(samples).all():
            samples = np.nan_to_num(samples, posinf=0, neginf=0)
        if count == 1:
            return np.ascontiguousarray(samples[:, 0])
        energy = self._energy = self._energy + np.einsum("ij,ij->j", samples, samples)
        used = np.flatnonzero(energy >= _SILENT * energy.max())
        if count == len(used) == 2:
            return (samples[:, 0] + samples[:, 1]) / np.float32(2)
        return np.ascontiguousarray(samples[:, used[0]])


def converted(blocks: Iterable[Block], channel: int | None = None) -> Iterator[Samples]:
    """A whole stream at 16 kHz mono, piece by piece."""
    converter = Converter(channel)
    yield from map(converter.convert, blocks)
    yield converter.flush()


def stream_file(path: str | Path, channel: int | None = None) -> Iterator[Samples]:
    """An audio file at 16 kHz mono, piece by piece."""
    return converted(_file_blocks(path), channel)


def channel_count(path: str | Path) -> int:
    """The number of channels with which an audio file begins."""
    return next((block.samples.shape[1] for block in _file_blocks(path)), 1)


def _file_blocks(path: str | Path) -> Iterator[Block]:
    return load_plugin("sources", "file")(Settings(input=str(path))).blocks()


def read_audio(
    path: str | Path, channel: int | None = None, longest_s: float = math.inf
) -> Samples:
    """A whole audio file at 16 kHz mono. Decoding stops with an error past `longest_s`."""
    return limited(stream_file(path, channel), longest_s, str(path))


def limited(pieces: Iterable[Samples], longest_s: float, name: str) -> Samples:
    """A stream in one array. One that is too long is refused as soon as that shows."""
    taken, length = [], 0
    for piece in pieces:
        taken.append(piece)
        length += len(piece)
        if length > longest_s * RATE:
            raise KowairoError(
                f"{name} is longer than {longest_s:g} s, too long for one utterance; split it, "
                "or let it be cut (analyze without --whole, explain with --utterance)"
            )
    return np.concatenate(taken)
