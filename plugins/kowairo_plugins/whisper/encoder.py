"""Loading a converted model, and running its encoder on windows shorter than 30 s."""

from functools import cache
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np

from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Samples

LONGEST = 30 * RATE
"""The most samples that the encoder takes."""
HOP = 160

_FFT = 400
_BANDS = 80
_WINDOW = np.hanning(_FFT + 1)[:-1].astype(np.float32)


def load(folder: Path, threads: int, lanes: int = 1) -> Any:
    """The CTranslate2 model in `folder`. Its `lanes` share one copy of the weights."""
    try:
        return ctranslate2.models.Whisper(
            str(folder), compute_type="int8", intra_threads=threads, inter_threads=lanes
        )
    except (RuntimeError, ValueError) as error:
        raise KowairoError(
            f"{folder} is not a whole Whisper model ({error}); "
            "install it again with kowairo models remove and kowairo models pull"
        ) from error


def encode(model: Any, samples: Samples, length: int) -> Any:
    """The encoder's output for `samples` followed by silence, `length` samples in all."""
    return model.encode(ctranslate2.StorageView.from_array(log_mel(samples, length)[None]))


def log_mel(samples: Samples, length: int) -> Samples:
    """Whisper's input, shape (80, length // HOP). The padding's spectrum is known, not computed."""
    count = length // HOP
    padded = np.pad(np.pad(samples, (0, _FFT)), (_FFT // 2, 0), "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FFT)[::HOP][:count]
    spectra = np.fft.rfft(frames * _WINDOW, norm="forward")
    mel = np.full((_BANDS, count), -10, np.float32)
    mel[:, : len(frames)] = np.log10(
        np.maximum(_filters() @ (spectra.real**2 + spectra.imag**2).T, 1e-10)
    )
    return (np.maximum(mel, mel.max() - 8) + 4) / 4


@cache
def _filters() -> Samples:
    """Slaney's mel scale, linear to 1 kHz and then logarithmic, with bands of equal area."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, _BANDS + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * step))
    hertz = np.fft.rfftfreq(_FFT, 1 / RATE)
    bands = [
        np.interp(hertz, edges[n : n + 3], [0, 2 / (edges[n + 2] - edges[n]), 0])
        for n in range(_BANDS)
    ]
    return (np.array(bands) * _FFT**2).astype(np.float32)
