"""Endless batches of short crops for the voice network, each in new surroundings.

Noise and microphones are applied to mel spectra, which costs far less than changing the audio.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kowairo.audio.conversion import read_audio
from kowairo.interfaces import RATE, Samples
from kowairo.speakers.network import BANDS, mel, mel_filters, power_spectra
from kowairo.training.corpora.corpus import Example, speaker_names
from kowairo.training.corpora.degradation import noise
from kowairo.training.speakers.voice_material import Surroundings

WARPS = (0.9, 0.95, 1.0, 1.06, 1.12)
"""Pitch and formants are multiplied by these, and each result counts as another person."""

_CROP = 72  # A crop has this many spectra (1.4 s).
_SPEECH_SHARE = 0.01  # A clip is trimmed to the spectra with this share of the loud ones' power.
_MARGIN = 7  # This many spectra stay on either side of that.
_BALANCE = 0.6  # A speaker is drawn in proportion to this power of their amount of speech.
_IN_ROOM, _IN_NOISE = 0.45, 0.6  # These shares of the crops are reverberant and noisy.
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
        self._clips = [_versions(read_audio(e.clip.path), surroundings, random) for e in examples]
        names, self._speakers = np.unique(speaker_names(examples), return_inverse=True)
        self.people = len(names) * len(WARPS)
        lengths = np.array([clip.shape[-2] for clip in self._clips])
        chances = lengths * np.bincount(self._speakers, lengths)[self._speakers] ** (_BALANCE - 1)
        self._chances = chances / chances.sum()
        noises = surroundings.sounds() + [noise(2 * RATE, random) for _ in range(_SYNTHETIC_NOISES)]
        self._noise = np.concatenate([power / power.mean() for power in map(mel, noises)])

    def batch(self, size: int) -> Batch:
        random, steps = self._random, np.arange(_CROP)
        chosen = random.choice(len(self._clips), size, p=self._chances)
        warps, crops = random.integers(len(WARPS), size=size), []
        for number, warp in zip(chosen, warps, strict=True):
            clip = self._clips[number][int(random.random() < _IN_ROOM), warp]
            crops.append(clip[(random.integers(max(len(clip) - _CROP, 1)) + steps) % len(clip)])
        background = self._noise[random.integers(len(self._noise) - _CROP, size=(size, 1)) + steps]
        ranges = np.where(random.random((size, 1)) < _IN_NOISE, _NOISY_DB, _QUIET_DB)
        gains = 10 ** (-random.uniform(ranges[:, 0], ranges[:, 1])[:, None, None] / 10)
        microphone, colour = random.normal(size=(2, size, 1, len(_EQUALISER))) @ _EQUALISER
        power = np.exp(np.array(crops, np.float32) + microphone.astype(np.float32))
        power += background * (gains * np.exp(2 * colour)).astype(np.float32)
        return Batch(power, self._speakers[chosen] * len(WARPS) + warps)


def _versions(
    samples: Samples, surroundings: Surroundings, random: np.random.Generator
) -> NDArray[np.float16]:
    """The log mel power of a clip, of shape (as it is or in a room, WARPS, spectra, BANDS)."""
    spectra = np.array([power_spectra(s) for s in (samples, surroundings.echoing(samples, random))])
    power = (spectra[0] @ mel_filters()).sum(1)
    speech = np.flatnonzero(power >= _SPEECH_SHARE * np.quantile(power, 0.95))
    spectra = spectra[:, max(speech[0] - _MARGIN, 0) : speech[-1] + _MARGIN]
    bands = np.stack([spectra @ mel_filters(warp) for warp in WARPS], 1)
    return np.log(bands / bands.mean((2, 3), keepdims=True) + 1e-9).astype(np.float16)
