"""The front end of the IPA and Julius models, with loud, steady noise turned down first."""

from functools import cache

import numpy as np

from kowairo.hmm.model import Floats
from kowairo.interfaces import RATE, Samples
from kowairo.jit import kernel
from kowairo.prosody import spectrum

KIND = "MFCC_E_D_N_Z"
DIMENSIONS = 2 * spectrum.CEPSTRA + 1

_BANDS = 24
_NOISE_FRAMES = 25  # An utterance has at least this many frames before its speech.
# The least gain rises from 0.25 at an SNR of 18 dB to 1 at 30 dB. Clean speech is spared.
_LEAST_GAIN = (18, 30), (0.25, 1)
_OVERSUBTRACTION = 1.5
# One step of 16-bit audio. It makes digital silence look like a very quiet room.
_DITHER = (np.random.default_rng(0).standard_normal(RATE + 7) / 32768).astype(np.float32)


def extract(samples: Samples) -> Floats:
    """Cepstra less their mean, their deltas and the delta log energy; shape (frames, 25)."""
    return _features(_powers(samples))


def extract_with_noise(samples: Samples) -> tuple[Floats, Floats]:
    """`extract`, and the same frames as if heard at 5-15 dB above a noise of random colour."""
    powers = _powers(samples)
    random = np.random.default_rng(len(samples))
    hertz = np.maximum(np.fft.rfftfreq(spectrum.FFT, 1 / RATE), 100)
    colour = hertz ** -random.uniform(0.2, 1.8)
    level = np.mean(np.square(samples)) * 10 ** (-random.uniform(5, 15) / 10)
    white = _white_noise()
    rows = (random.integers(len(white)) + np.arange(len(powers))) % len(white)
    noise = white[rows] * (level * colour / colour.mean()).astype(np.float32)
    return _features(powers), _features(powers + noise)


@cache
def _white_noise() -> Floats:
    return _powers(np.random.default_rng(1).standard_normal(10 * RATE, np.float32))


def _powers(samples: Samples) -> Floats:
    samples = spectrum.whole_frames(samples)
    frames = spectrum.windowed(samples + np.resize(_DITHER, len(samples)))
    return np.square(spectrum.magnitudes(frames))


def _features(powers: Floats) -> Floats:
    totals = powers.sum(axis=1) + np.float32(1e-12)
    quietest = np.argsort(totals)[: min(len(powers) // 5 + 1, _NOISE_FRAMES)]
    snr_db = 10 * np.log10(totals.mean() / totals[quietest].mean())
    least = np.float32(np.interp(snr_db, *_LEAST_GAIN))
    magnitudes = _suppressed(powers, powers[quietest].mean(axis=0), least)
    cepstra = spectrum.mfcc(magnitudes, _BANDS)
    energy = np.log(np.einsum("ij,ij->i", magnitudes, magnitudes) + np.float32(1e-12))
    deltas = spectrum.deltas(np.column_stack([cepstra, energy]))
    return np.hstack([cepstra - cepstra.mean(axis=0), deltas])


@kernel
def _suppressed(powers: Floats, noise: Floats, least: np.float32) -> Floats:
    """Magnitudes after a Wiener filter, whose gain looks at 3 frames by 3 bins."""
    frames, bins = powers.shape
    magnitudes, near = np.empty_like(powers), np.empty(bins + 2, np.float32)
    share, tiny = np.float32(9 * _OVERSUBTRACTION), np.float32(1e-20)
    for frame in range(frames):
        before, after = powers[max(frame - 1, 0)], powers[min(frame + 1, frames - 1)]
        now, out = powers[frame], magnitudes[frame]
        for n in range(bins):
            near[n + 1] = before[n] + now[n] + after[n] + tiny
        near[0], near[-1] = near[1], near[-2]
        for n in range(bins):
            gain = np.float32(1) - share * noise[n] / (near[n] + near[n + 1] + near[n + 2])
            out[n] = np.sqrt(now[n]) * (gain if gain > least else least)
    return magnitudes
