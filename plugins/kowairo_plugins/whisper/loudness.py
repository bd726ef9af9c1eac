"""Where speech sounds and where it pauses, judged by power in the encoder's 20 ms frames."""

import numpy as np
from numpy.typing import NDArray

from kowairo.interfaces import RATE, Samples
from kowairo_plugins.whisper.spectrogram import STEP

PER_SECOND = RATE // STEP
"""The encoder's frames in a second."""

_BAND = slice(250 // PER_SECOND, 3000 // PER_SECOND)  # Hum lies below this, and hiss above.
_PAUSE = 12  # A pause lasts at least this many frames (240 ms).
_LONG_PAUSE = 25  # No word has a silence of this many frames (500 ms) inside it.
_SYLLABLE = 5  # Power is averaged over this many frames to tell whether something sounds.
_OVER_FLOOR_DB, _UNDER_PEAK_DB = 4.0, 30.0


class Loudness:
    """The power contour of some speech."""

    def __init__(self, samples: Samples) -> None:
        padded = np.pad(samples, (0, -len(samples) % STEP if len(samples) else STEP))
        spectra = np.fft.rfft(padded.reshape(-1, STEP) * np.hanning(STEP))[:, _BAND]
        self._power = (spectra.real**2 + spectra.imag**2).sum(1) + 1e-12
        level = self._level_db(_SYLLABLE)
        floor, peak = np.percentile(level, [5, 97])
        self.sounding: NDArray[np.bool_] = level > max(
            floor + _OVER_FLOOR_DB, peak - _UNDER_PEAK_DB
        )
        """Whether each frame stands out from the background."""
        self.seconds = float(self.sounding.sum() / PER_SECOND)
        """How long those frames last together."""

    def islands(self) -> list[NDArray[np.intp]]:
        """The sounding frames, in the groups that long pauses divide them into."""
        frames = np.flatnonzero(self.sounding)
        return np.split(frames, np.flatnonzero(np.diff(frames) > _LONG_PAUSE) + 1)

    def pause(self, first: int, last: int) -> tuple[int, float]:
        """The middle frame of the best pause from `first` to `last`, and its depth in dB.

        Of two equally quiet pauses the longer is better, since it more often ends a sentence.
        """
        level = self._level_db(_PAUSE)
        middle = first + int((level + self._level_db(2 * _PAUSE))[first:last].argmin())
        return middle, float(10 * np.log10(self._power.mean()) - level[middle])

    def _level_db(self, frames: int) -> NDArray[np.float64]:
        padded = np.pad(self._power, (frames // 2, (frames - 1) // 2), "edge")
        return 10 * np.log10(np.convolve(padded, np.ones(frames) / frames, "valid"))
