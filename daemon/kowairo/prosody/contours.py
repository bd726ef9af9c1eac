"""The 32 low-level contours of the INTERSPEECH 2009 set (Suzuki et al., table I)."""

import numpy as np

from kowairo.interfaces import RATE, Samples
from kowairo.jit import kernel
from kowairo.prosody import spectrum
from kowairo.prosody.groups import STATIC
from kowairo.prosody.pitch import HIGHEST_HZ, pitch
from kowairo.prosody.spectrum import SHIFT, WINDOW

_MEL_BANDS = 26
_FRAMES_AT_ONCE = 256  # The spectra of 20 s would take 30 MB together.


def contours(samples: Samples) -> Samples:
    """The contours of 16 kHz audio every 10 ms, shape (frames, 32), in the order of groups.NAMES.

    Energy is linear RMS, zcr is crossings a sample, voicing is 0..1 and pitch is in Hz.
    """
    samples = spectrum.whole_frames(samples)
    pitches = pitch(samples)
    static = np.empty((len(pitches), len(STATIC)), np.float32)
    static[:, 3] = pitches
    for first in range(0, len(static), _FRAMES_AT_ONCE):
        rows = static[first : first + _FRAMES_AT_ONCE]
        piece = samples[first * SHIFT :][: (len(rows) - 1) * SHIFT + WINDOW]
        frames = spectrum.windowed(piece)
        spectra = spectrum.magnitudes(frames)
        _frame_measures(piece, frames, np.asarray(np.fft.irfft(spectra**2), np.float32), rows)
        rows[:, 4:] = spectrum.mfcc(spectra, _MEL_BANDS)
    smoothed = _smoothed(static)
    return np.hstack([smoothed, spectrum.deltas(smoothed)])


def _smoothed(values: Samples) -> Samples:
    padded = np.concatenate([values[:1], values, values[-1:]])
    return (padded[:-2] + padded[1:-1] + padded[2:]) / np.float32(3)


@kernel
def _frame_measures(samples: Samples, frames: Samples, correlations: Samples, out: Samples) -> None:
    # IS09 counts crossings of 16-bit samples, and a sample that rests on zero is one.
    all_signs = np.sign(np.trunc(samples * np.float32(32768)))
    for index in range(len(frames)):
        cues, frame, correlation = all_signs[index * SHIFT :], frames[index], correlations[index]
        energy = np.float32(0)
        for n in range(WINDOW):
            energy += frame[n] * frame[n]
        crossings = 0
        for n in range(1, WINDOW - 1):
            before, here, after = cues[n - 1], cues[n], cues[n + 1]
            crossings += (before * here < 0) | ((here == 0) & (before * after <= 0))
        peak = np.float32(0)
        for lag in range(RATE // HIGHEST_HZ, len(correlation) // 2):
            peak = max(peak, abs(correlation[lag]))
        out[index, 0] = np.sqrt(energy / WINDOW)
        out[index, 1] = crossings / WINDOW
        out[index, 2] = peak / correlation[0] if correlation[0] > 0 else 0
