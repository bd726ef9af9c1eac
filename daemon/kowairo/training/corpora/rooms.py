"""Speech as a microphone hears it in a room with noise."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve

from kowairo.audio.conversion import read_audio
from kowairo.audio.levels import level_db
from kowairo.interfaces import RATE, Samples
from kowairo.training.corpora.manifest import outside_test_split

_LONGEST_RESPONSE_S = 2
_FIRST_ECHO = RATE // 200  # samples from the direct sound to the room's response: 5 ms


def training_rooms(corpora: Path) -> list[Path]:
    """The recorded responses in the folder `rooms` that are not kept for tests."""
    return [room.path for room in outside_test_split(corpora / "rooms")]


def with_noise(samples: Samples, noise: Samples, snr_db: float) -> Samples:
    """`samples` with `noise` beneath them, repeated or cut to their length."""
    noise = np.resize(noise, len(samples))
    return samples + noise * np.float32(10 ** ((level_db(samples) - level_db(noise) - snr_db) / 20))


def reverberated(samples: Samples, response: Samples) -> Samples:
    """`samples` as heard in the room with this impulse response, at the same level and time."""
    direct = int(np.abs(response).argmax())
    heard = fftconvolve(samples, response)[direct : direct + len(samples)].astype(np.float32)
    return heard * np.float32(10 ** ((level_db(samples) - level_db(heard)) / 20))


def with_direct_sound(response: Samples, direct_db: float) -> Samples:
    """A room's response behind a direct sound that has `direct_db` more energy than it."""
    onset = int((np.abs(response) >= 0.2 * np.abs(response).max()).argmax())
    tail = response[onset : onset + _LONGEST_RESPONSE_S * RATE]
    tail = tail * (10 ** (-direct_db / 20) / np.linalg.norm(tail))
    return np.concatenate([[1], np.zeros(_FIRST_ECHO), tail], dtype=np.float32)


def in_room(
    samples: Samples,
    room: Path | None,
    noise: Path | None = None,
    snr_db: float = 15,
    direct_db: float = 3,
    seed: int = 0,
) -> Samples:
    """`samples` in a recorded room, over a recorded noise. Length and timing stay the same.

    `room` is the file of an impulse response. A `direct_db` of 10 is a talker near the
    microphone, and one of -5 is across the room. `seed` chooses the stretch of the noise.
    """
    if room:
        samples = reverberated(samples, with_direct_sound(recording(room), direct_db))
    if noise:
        sound = recording(noise)
        start = np.random.default_rng(seed).integers(len(sound))
        stretch = sound.take(np.arange(start, start + len(samples)), mode="wrap")
        samples = with_noise(samples, stretch, snr_db)
    return samples / max(np.float32(1), np.abs(samples).max())


recording = lru_cache(128)(read_audio)
"""The samples of a room's or a noise's file, which is read only once."""
