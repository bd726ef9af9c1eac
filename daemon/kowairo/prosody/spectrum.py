"""HTK-style short-time analysis, shared by the prosodic contours and the HMM front end."""

from functools import cache

import numpy as np

from kowairo.interfaces import RATE, Samples
from kowairo.jit import kernel

WINDOW = 400
"""Samples a frame (25 ms)."""
SHIFT = 160
"""Samples between frames (10 ms)."""
FFT = 512
CEPSTRA = 12

_PRE_EMPHASIS = 0.97
_LIFTER = 22
_HAMMING = np.hamming(WINDOW).astype(np.float32)


def whole_frames(samples: Samples) -> Samples:
    """`samples` as contiguous float32, padded with silence if shorter than a frame."""
    samples = np.require(samples, np.float32, ["C", "W"])
    return np.pad(samples, (0, WINDOW - len(samples))) if len(samples) < WINDOW else samples


def windowed(samples: Samples) -> Samples:
    """Pre-emphasised, Hamming-windowed frames, shape (frames, FFT), zero past WINDOW."""
    return _windowed(whole_frames(samples), _HAMMING)


def magnitudes(frames: Samples) -> Samples:
    """The magnitude spectra of `windowed` frames, shape (frames, FFT // 2 + 1)."""
    return np.abs(np.fft.rfft(frames, norm="forward")).astype(np.float32) * np.float32(FFT)


def mfcc(spectra: Samples, bands: int) -> Samples:
    """Liftered cepstra 1-12 of `magnitudes`, shape (frames, 12).

    As in HTK, the mel bands sum magnitudes on the int16 scale and are floored at 1.
    """
    filters, cosines = _mel_matrices(bands)
    return np.log(np.maximum(spectra @ filters, np.float32(1))) @ cosines


def deltas(values: Samples) -> Samples:
    """The regression slope over two frames each side, edges repeated; shape as `values`."""
    padded = np.concatenate([values[:1], values[:1], values, values[-1:], values[-1:]])
    return (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / np.float32(10)


@kernel
def _windowed(samples: Samples, window: Samples) -> Samples:
    frames = np.zeros(((len(samples) - WINDOW) // SHIFT + 1, FFT), np.float32)
    factor = np.float32(_PRE_EMPHASIS)
    for index in range(len(frames)):
        raw, frame = samples[index * SHIFT :], frames[index]
        frame[0] = raw[0] * (1 - factor) * window[0]
        for n in range(1, WINDOW):
            frame[n] = (raw[n] - factor * raw[n - 1]) * window[n]
    return frames


@cache
def _mel_matrices(bands: int) -> tuple[Samples, Samples]:
    mels = 1127 * np.log1p(np.fft.rfftfreq(FFT, 1 / RATE) / 700)
    step = mels[-1] / (bands + 1)
    filters = np.maximum(0, 1 - np.abs(mels[:, None] / step - np.arange(1, bands + 1)))
    order = np.arange(1, CEPSTRA + 1)
    cosines = np.sqrt(2 / bands) * np.cos(np.pi / bands * np.outer(np.arange(bands) + 0.5, order))
    lifter = 1 + _LIFTER / 2 * np.sin(np.pi * order / _LIFTER)
    return (filters * 32767).astype(np.float32), (cosines * lifter).astype(np.float32)
