"""What rooms and microphones do to speech, for training on and for testing with."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import soxr
from scipy.signal import butter, fftconvolve, sosfilt
from scipy.signal.windows import tukey

from kowairo.audio.conversion import read_audio
from kowairo.audio.levels import level_db
from kowairo.interfaces import RATE, Samples


def with_noise(samples: Samples, noise: Samples, snr_db: float) -> Samples:
    """`samples` with `noise` beneath them, repeated or cut to their length."""
    noise = np.resize(noise, len(samples))
    return samples + noise * np.float32(10 ** ((level_db(samples) - level_db(noise) - snr_db) / 20))


def reverberated(samples: Samples, response: Samples) -> Samples:
    """`samples` as heard in the room with this impulse response, at the same level and time."""
    direct = int(np.abs(response).argmax())
    heard = fftconvolve(samples, response)[direct : direct + len(samples)].astype(np.float32)
    return heard * np.float32(10 ** ((level_db(samples) - level_db(heard)) / 20))


def degraded(samples: Samples, seed: int) -> Samples:
    """`samples` from a slightly different speaker, through a synthetic room and microphone."""
    random = np.random.default_rng(seed)
    samples = soxr.resample(samples, RATE, 200 * random.integers(74, 87))  # pitch and formants
    if random.random() < 0.65:
        samples = reverberated(samples, _room(random))
    if random.random() < 0.7:
        samples = _coloured(samples, random, spread_db=4, tilt_db=random.normal(0, 2))
    if random.random() < 0.75:
        samples = with_noise(samples, noise(len(samples), random), random.uniform(5, 25))
    if random.random() < 0.15:
        rate = random.choice([8000, 11025])
        samples = soxr.resample(soxr.resample(samples, RATE, rate), rate, RATE)
    peak = random.uniform(1, 3) if random.random() < 0.08 else 10 ** random.uniform(-1.3, 0)
    return np.clip(samples * np.float32(peak / (np.abs(samples).max() + 1e-9)), -1, 1)


def resized(samples: Samples, seed: int, sizes: tuple[float, float]) -> Samples:
    """`samples` from a speaker who is so many times as large: lower, darker and slower."""
    size = np.random.default_rng(seed).uniform(*sizes)
    return soxr.resample(samples, RATE, 200 * round(size * RATE / 200))


def distant(samples: Samples, seed: int, sounds: Sequence[Path] = ()) -> Samples:
    """`samples` from across a noisy room. `sounds` are recordings of noise."""
    random = np.random.default_rng(seed)
    samples = reverberated(samples, _room(random, most_direct_db=2))
    samples = _coloured(samples, random, spread_db=3, tilt_db=random.normal(0, 1))
    if random.random() < 0.5:  # a small microphone has no bass
        hertz = np.exp(random.uniform(np.log(150), np.log(1500)))
        thin = butter(random.integers(1, 3), hertz, "highpass", output="sos", fs=RATE)
        samples = sosfilt(thin, samples).astype(np.float32)
    background = noise(len(samples), random)
    if sounds and random.random() < 0.6:
        sound = _recording(sounds[int(random.integers(len(sounds)))])
        sound = np.resize(np.roll(sound, -random.integers(len(sound))), len(samples))
        sound = _coloured(sound, random, spread_db=4, tilt_db=random.normal(0, 1.5))
        background = with_noise(sound, background, random.uniform(0, 20))
    samples = with_noise(samples, background, random.uniform(5, 18))
    return samples * np.float32(10 ** random.uniform(-1.3, 0) / (np.abs(samples).max() + 1e-9))


def excerpt(samples: Samples, seed: int, longest_s: float) -> Samples:
    """A random piece that holds a loud moment. Every other one is `degraded` too."""
    random = np.random.default_rng(seed)
    length = round(random.uniform(0.45, longest_s) * RATE)
    loud = random.choice(np.flatnonzero(np.abs(samples) >= 0.4 * np.abs(samples).max()))
    start = max(0, loud - round(random.uniform(0.2, 0.8) * length))
    piece = samples[start : start + length]
    return degraded(piece, seed) if seed % 2 else piece


def word(samples: Samples, seed: int) -> Samples:
    """A syllable or two in silence or a quiet room. Without these, any lone sound is a bark."""
    random = np.random.default_rng(seed)
    piece = excerpt(samples, 2 * seed, 0.7)
    piece = piece[(margin := random.integers(len(piece) // 4)) : len(piece) - margin]
    alone = np.pad(piece * tukey(len(piece), 0.4), random.integers(800, RATE // 2, 2))
    alone = alone.astype(np.float32)
    return with_noise(alone, noise(len(alone), random), random.uniform(20, 90))


def machine(samples: Samples, seed: int) -> Samples:
    """In place of `samples`: a hum, a beep or a hiss that is no longer than they are."""
    random = np.random.default_rng(seed)
    length = round(len(samples) * random.uniform(0.1, 0.6))
    phase = 2 * np.pi * np.exp(random.uniform(np.log(50), np.log(2000))) * np.arange(length) / RATE
    tone = sum(np.sin(n * phase) / n for n in range(1, random.integers(2, 5)))
    sound = with_noise(np.array(tone, np.float32), noise(length, random), random.uniform(-20, 50))
    return sound / (2 * np.abs(sound).max())


def noise(length: int, random: np.random.Generator) -> Samples:
    """A hiss or rumble of random colour, at times with a pulse, a hum or clatter."""
    time = np.arange(length) / RATE
    result = _coloured(_white(length, random), random, 6, random.uniform(-6, 1))
    result /= result.std() + 1e-9
    if random.random() < 0.4:
        result *= 1 + random.uniform(0, 0.8) * np.sin(2 * np.pi * random.uniform(0.3, 8) * time)
    if random.random() < 0.25:
        hertz = random.uniform(50, 400)
        for harmonic in range(1, 8):
            result += random.normal(0, 1 / harmonic) * np.sin(2 * np.pi * hertz * harmonic * time)
    if random.random() < 0.4:
        for start in random.integers(0, length, 1 + 3 * length // RATE):
            decay = np.exp(-time[: min(4096, length - start)] / random.uniform(0.005, 0.08))
            knock = _coloured(_white(len(decay), random), random, 12, 0)
            result[start : start + len(decay)] += knock * decay / (knock.std() + 1e-9) * 4
    return result


_recording = lru_cache(64)(read_audio)


def _white(length: int, random: np.random.Generator) -> Samples:
    return random.standard_normal(length, np.float32)


def _coloured(
    samples: Samples, random: np.random.Generator, spread_db: float, tilt_db: float
) -> Samples:
    """Through a random equaliser, which slopes by `tilt_db` an octave."""
    size = 1 << len(samples).bit_length()
    octaves = np.log2(np.maximum(np.fft.rfftfreq(size, 1 / RATE), 62.5) / 62.5)
    gains = np.interp(octaves, np.arange(8), random.normal(0, spread_db, 8)) + tilt_db * octaves
    spectrum = np.fft.rfft(samples, size) * 10 ** (gains / 20)
    return np.fft.irfft(spectrum)[: len(samples)].astype(np.float32)


def _room(random: np.random.Generator, most_direct_db: float = 10) -> Samples:
    """The direct sound, then noise that dies away, its treble first."""
    seconds = random.uniform(0.15, 1.3)
    time = np.arange(round(seconds * RATE)) / RATE
    tail = np.zeros(len(time), np.float32)
    for tilt_db, lasts in ((-3, seconds), (0, seconds * random.uniform(0.4, 1))):
        part = _coloured(_white(len(time), random), random, 3, tilt_db)
        tail += part / part.std() * 10 ** (-3 * time / lasts)
    tail[: random.integers(16, 160)] = 0
    tail *= 10 ** (-random.uniform(-10, most_direct_db) / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return tail
