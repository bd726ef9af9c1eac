"""Fundamental frequency by normalised autocorrelation (Boersma, 1993), whatever the level."""

import numpy as np

from kowairo.interfaces import RATE, Samples
from kowairo.jit import kernel
from kowairo.prosody.spectrum import SHIFT, WINDOW, whole_frames

LOWEST_HZ = 60
HIGHEST_HZ = 500

_DECIMATION = 4  # pitch needs nothing above 2 kHz
_RATE = RATE // _DECIMATION
_WINDOW = 192  # 48 ms: about three periods of the lowest voice
_LAGS = _RATE // LOWEST_HZ + 2
_PERIODIC = 0.55
_OCTAVE_COST = 0.06  # prefers the shorter of two equally good periods

_TAPS = np.sinc(np.arange(-15, 17) / 6) * np.hanning(32)
_LOW_PASS = (_TAPS / _TAPS.sum()).astype(np.float32)
_HANN = np.hanning(_WINDOW).astype(np.float32)
_HANN_CORRELATION = np.correlate(_HANN, _HANN, "full")[_WINDOW - 1 :] / (_HANN @ _HANN)


def pitch(samples: Samples) -> Samples:
    """F0 in Hz for each frame of `spectrum.windowed`, 0 where it is not periodic."""
    samples = whole_frames(samples)
    count = (len(samples) - WINDOW) // SHIFT + 1
    margin = (_WINDOW * _DECIMATION - WINDOW + len(_LOW_PASS)) // 2
    return _pitch(_decimated(np.pad(samples, margin), _LOW_PASS), count, _HANN, _HANN_CORRELATION)


@kernel
def _decimated(samples: Samples, taps: Samples) -> Samples:
    result = np.empty((len(samples) - len(taps)) // _DECIMATION + 1, np.float32)
    for index in range(len(result)):
        piece = samples[index * _DECIMATION :]
        total = np.float32(0)
        for n in range(len(taps)):
            total += piece[n] * taps[n]
        result[index] = total
    return result


@kernel
def _pitch(samples: Samples, count: int, window: Samples, window_correlation: Samples) -> Samples:
    result = np.zeros(count, np.float32)
    frame = np.zeros(_WINDOW + _LAGS, np.float32)
    correlation = np.empty(_LAGS, np.float32)
    for index in range(count):
        raw = samples[index * (SHIFT // _DECIMATION) :][:_WINDOW]
        mean = raw.mean()
        for n in range(_WINDOW):
            frame[n] = (raw[n] - mean) * window[n]
        for lag in range(_LAGS):
            shifted = frame[lag:]
            total = np.float32(0)
            for n in range(_WINDOW):
                total += frame[n] * shifted[n]
            correlation[lag] = total / window_correlation[lag]
        if correlation[0] < 1e-12:
            continue
        best = -np.inf
        for lag in range(_RATE // HIGHEST_HZ, _LAGS - 1):
            before, here, after = correlation[lag - 1], correlation[lag], correlation[lag + 1]
            if here > before and here >= after:
                offset = 0.5 * (before - after) / (before - 2 * here + after)
                height = (here - 0.25 * (before - after) * offset) / correlation[0]
                merit = min(height, 1.0) - _OCTAVE_COST * np.log2(lag + offset)
                if height > _PERIODIC and merit > best:
                    best = merit
                    result[index] = _RATE / (lag + offset)
    return result
