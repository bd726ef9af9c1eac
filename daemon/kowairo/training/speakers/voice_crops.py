"""Endless batches of short crops for the voice network, each in new surroundings.

Most speakers have one clip. If it were always heard in the same room, the network would learn to
know them by that room. Noise and microphones are applied to mel spectra, which costs far less.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from kowairo.audio.conversion import read_audio
from kowairo.interfaces import RATE, Samples
from kowairo.speakers.network import BANDS, HOP, mel, mel_filters, power_spectra
from kowairo.training.corpora.corpus import Example, speaker_names
from kowairo.training.corpora.degradation import noise
from kowairo.training.speakers.voice_material import Surroundings

WARPS = (0.9, 0.95, 1.0, 1.06, 1.12)
"""Pitch and formants are multiplied by these, and each result counts as another person."""

_CROP = 72  # A crop has this many spectra (1.4 s).
_SPEECH_SHARE = 0.01  # A clip is trimmed to the spectra with this share of the loud ones' power.
_MARGIN = 7  # This many spectra stay on either side of that.
_BALANCE = 0.6  # A speaker is drawn in proportion to this power of their amount of speech.
_IN_ROOM, _IN_NOISE = 0.65, 0.6  # These shares of the crops are reverberant and noisy.
_ROOMS = 1500
_HEARD = 1 << 15  # A crop's samples, and before them the 0.6 s whose echo reaches into it.
_NOISY_DB, _QUIET_DB = (4, 25), (25, 60)
_SYNTHETIC_NOISES = 300
_RIPPLES = np.arange(1, 9)[:, None]
_EQUALISER = 0.7 * np.cos(np.pi * _RIPPLES * (np.arange(BANDS) + 0.5) / BANDS) / _RIPPLES**0.7
"""A microphone's log response is a sum of these curves, each times a normal random number."""


@dataclass(frozen=True)
class Batch:
    mel: Samples
    """Power, of shape (crops, spectra, BANDS)."""
    people: NDArray[np.int64]
    """For each crop, a number that stands for its speaker and its warp."""


class Crops:
    def __init__(self, examples: Sequence[Example], surroundings: Surroundings) -> None:
        self._random = random = np.random.default_rng(0)
        self._clips = [_trimmed(read_audio(example.clip.path)) for example in examples]
        echo = _HEARD - _CROP * HOP
        self._rooms = [fft.rfft(surroundings.room(random)[:echo], _HEARD) for _ in range(_ROOMS)]
        names, self._speakers = np.unique(speaker_names(examples), return_inverse=True)
        self.people = len(names) * len(WARPS)
        lengths = np.array([len(clip) for clip in self._clips])
        chances = lengths * np.bincount(self._speakers, lengths)[self._speakers] ** (_BALANCE - 1)
        self._chances = chances / chances.sum()
        noises = surroundings.sounds() + [noise(2 * RATE, random) for _ in range(_SYNTHETIC_NOISES)]
        self._noise = np.concatenate([power / power.mean() for power in map(mel, noises)])

    def batch(self, size: int) -> Batch:
        random, steps = self._random, np.arange(_CROP)
        chosen = random.choice(len(self._clips), size, p=self._chances)
        warps = random.integers(len(WARPS), size=size)
        crops = np.array([self._crop(*pair) for pair in zip(chosen, warps, strict=True)])
        background = self._noise[random.integers(len(self._noise) - _CROP, size=(size, 1)) + steps]
        ranges = np.where(random.random((size, 1)) < _IN_NOISE, _NOISY_DB, _QUIET_DB)
        gains = 10 ** (-random.uniform(ranges[:, 0], ranges[:, 1])[:, None, None] / 10)
        microphone, colour = random.normal(size=(2, size, 1, len(_EQUALISER))) @ _EQUALISER
        power = crops * np.exp(microphone).astype(np.float32)
        power += background * (gains * np.exp(2 * colour)).astype(np.float32)
        return Batch(power, self._speakers[chosen] * len(WARPS) + warps)

    def _crop(self, number: int, warp: int) -> Samples:
        """Some of a clip's mel spectra, with a mean power of 1. A short clip is repeated."""
        random, clip, length = self._random, self._clips[number], _CROP * HOP
        end = length + random.integers(max(len(clip) - length, 1))
        samples = clip.take(np.arange(end - _HEARD, end), mode="wrap").astype(np.float32)
        if random.random() < _IN_ROOM:
            samples = fft.irfft(fft.rfft(samples) * self._rooms[random.integers(_ROOMS)])
        power = power_spectra(samples[-length:]) @ mel_filters(WARPS[warp])
        return power / (power.mean() + np.float32(1e-12))


def _trimmed(samples: Samples) -> NDArray[np.float16]:
    """A clip without the silence around its speech."""
    power = mel(samples).sum(1)
    speech = np.flatnonzero(power >= _SPEECH_SHARE * np.quantile(power, 0.95))
    kept = samples[max(speech[0] - _MARGIN, 0) * HOP : (speech[-1] + _MARGIN) * HOP]
    return (kept / (np.abs(kept).max() + 1e-9)).astype(np.float16)
