"""Whisper's input."""

from functools import cache

import numpy as np

from kowairo.interfaces import RATE, Samples

LONGEST = 30 * RATE
"""The most samples that an encoder takes."""
HOP = 160
STEP = 2 * HOP
"""The samples between two frames of the encoder (20 ms)."""

_FFT = 400
_WINDOW = np.hanning(_FFT + 1)[:-1].astype(np.float32)


def unpadded(samples: Samples) -> list[Samples]:
    """The spectrogram with no silence after it, in as many pieces as an encoder needs."""
    pieces = np.array_split(samples, max(1, -(-len(samples) // LONGEST)))
    return [log_mel(piece, max(len(piece), 4 * HOP)) for piece in pieces]


def log_mel(samples: Samples, length: int, bands: int = 80) -> Samples:
    """Whisper's input, shape (bands, length // HOP), for `samples` padded to `length`."""
    count = length // HOP
    padded = np.pad(np.pad(samples, (0, _FFT)), (_FFT // 2, 0), "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FFT)[::HOP][:count]
    spectra = np.fft.rfft(frames * _WINDOW, norm="forward")
    mel = np.full((bands, count), -10, np.float32)
    mel[:, : len(frames)] = np.log10(
        np.maximum(_filters(bands) @ (spectra.real**2 + spectra.imag**2).T, 1e-10)
    )
    return (np.maximum(mel, mel.max() - 8) + 4) / 4


@cache
def _filters(bands: int) -> Samples:
    """Slaney's mel scale, linear to 1 kHz and then logarithmic, with bands of equal area."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * step))
    hertz = np.fft.rfftfreq(_FFT, 1 / RATE)
    filters = [
        np.interp(hertz, edges[n : n + 3], [0, 2 / (edges[n + 2] - edges[n]), 0])
        for n in range(bands)
    ]
    return (np.array(filters) * _FFT**2).astype(np.float32)
