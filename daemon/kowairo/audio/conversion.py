"""Any rate and channel count to 16 kHz mono."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import soxr

from kowairo.audio.channels import Downmix
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Block, Samples, load_plugin

_OVERLOAD = 8.0  # no real recording has many samples this far (18 dB) above full scale
_MANY = 0.01  # the share of a block's samples that is more than a few damaged ones
_INTEGER_SCALES = (2.0**15, 2.0**23, 2.0**31)
_OFFSET_S = 1.0  # the time over which a constant offset is estimated
_SHORTEST_S = 0.005  # a shorter block says nothing about an offset
_CHANCE_S = 0.03  # a sound this short may by chance have a mean as large as its deviation


class Converter:
    """Converts one stream, block by block. Its rate and channel count may change on the way.

    Without a chosen `channel`, the channels are mixed as `Downmix` describes. Floats on an
    integer scale are brought to -1..1, and a constant offset is removed.
    """

    def __init__(self, channel: int | None = None) -> None:
        self._channel = channel
        self._format: tuple[int, int] | None = None
        self._resampler: soxr.ResampleStream | None = None
        self._scale = 1.0
        self._offset = _Offset()

    def convert(self, block: Block) -> Samples:
        """The next samples of the converted stream."""
        samples, rest = block.samples, []
        if self._channel is not None:
            samples = self._chosen(samples, self._channel)
        if self._format != (new := (samples.shape[1], block.rate)):
            rest, self._format, self._downmix = [self.flush()], new, Downmix(*new)
            if block.rate != RATE:
                self._resampler = soxr.ResampleStream(block.rate, RATE, 1)
        mono = self._offset.removed(self._downmix.mix(self._in_range(samples)), block.rate)
        if self._resampler:
            mono = self._resampler.resample_chunk(mono)
        return np.concatenate([*rest, mono])

    def flush(self) -> Samples:
        """The samples that the resampler still holds at the end."""
        resampler, self._resampler, empty = self._resampler, None, np.empty(0, np.float32)
        return resampler.resample_chunk(empty, last=True) if resampler else empty

    def _chosen(self, samples: Samples, channel: int) -> Samples:
        """The one channel. If a stream loses it on the way, its last channel stands in."""
        last = samples.shape[1] - 1
        if channel > last and self._format is None:
            raise KowairoError(f"there is no channel {channel}; the input has channels 0 to {last}")
        return samples[:, min(channel, last), None]

    def _in_range(self, samples: Samples) -> Samples:
        if self._scale == 1 and np.abs(samples).max(initial=0) <= _OVERLOAD:
            return samples
        samples = np.nan_to_num(samples, posinf=0, neginf=0)
        for scale in _INTEGER_SCALES:
            overloaded = np.count_nonzero(np.abs(samples) > _OVERLOAD * self._scale)
            if overloaded > _MANY * len(samples):
                self._scale = max(self._scale, scale)
        return np.clip(samples / np.float32(self._scale), -_OVERLOAD, _OVERLOAD)


class _Offset:
    """Subtracts a running mean, from the moment that the stream proves to have an offset."""

    def __init__(self) -> None:
        self._mean = self._seconds = 0.0
        self._found = False

    def removed(self, samples: Samples, rate: int) -> Samples:
        if not len(samples):
            return samples
        seconds, before = len(samples) / rate, self._mean
        self._seconds += seconds
        weight = min(1, seconds / min(self._seconds, _OFFSET_S))
        mean = float(samples.mean())
        self._mean += weight * (mean - self._mean)
        if not self._found and seconds >= _SHORTEST_S:
            self._found = abs(mean) > float(samples.std()) * _CHANCE_S / seconds
            before = self._mean
        if not self._found:
            return samples
        return samples - np.linspace(before, self._mean, len(samples), dtype=np.float32)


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
