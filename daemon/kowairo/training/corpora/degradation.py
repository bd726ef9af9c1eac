"""Synthetic rooms, noises and changes of voice, which need no recordings."""

from contextlib import suppress

import av
import numpy as np
import soxr
from scipy.signal.windows import tukey

from kowairo.interfaces import RATE, Samples
from kowairo.training.corpora.rooms import reverberated, with_noise

_FADES = RATE // 10  # samples in which a cropped piece fades in and out, together
_CHILD_SIZES, _SLOW_TEMPOS = (0.68, 0.85), (0.5, 0.8)


def degraded(samples: Samples, seed: int) -> Samples:
    """`samples` from a slightly different speaker, through a synthetic room and microphone."""
    random = np.random.default_rng(seed)
    samples = soxr.resample(samples, RATE, 200 * random.integers(74, 87))  # pitch and formants
    if random.random() < 0.65:
        samples = reverberated(samples, _room(random))
    if random.random() < 0.7:
        samples = coloured(samples, random, spread_db=4, tilt_db=random.normal(0, 2))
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


def slowed(samples: Samples, seed: int) -> Samples:
    """`samples` as slowly as a learner reads and, half of the time, in a child's voice."""
    random = np.random.default_rng([seed, 1])
    small = resized(samples, seed, _CHILD_SIZES) if random.random() < 0.5 else samples
    tempo = random.uniform(*_SLOW_TEMPOS) * len(small) / len(samples)
    graph = av.filter.Graph()
    source = graph.add_abuffer(sample_rate=RATE, format="flt", layout="mono")
    # One of FFmpeg's filters can halve the tempo at most, so two share the work.
    stretches = [graph.add("atempo", str(tempo**0.5)) for _ in range(2)]
    graph.link_nodes(source, *stretches, graph.add("abuffersink")).configure()
    frame = av.AudioFrame.from_ndarray(small[None], "flt", "mono")
    frame.sample_rate = RATE
    graph.push(frame)
    graph.push(None)
    pieces = []
    with suppress(EOFError):
        while True:
            pieces.append(graph.pull().to_ndarray()[0])
    return np.concatenate(pieces)


def cropped(samples: Samples, seed: int, seconds: tuple[float, float]) -> Samples:
    """A piece around a loud moment, with soft edges and a length in the range `seconds`."""
    random = np.random.default_rng(seed)
    length = round(random.uniform(*seconds) * RATE)
    loud = random.choice(np.flatnonzero(np.abs(samples) >= 0.4 * np.abs(samples).max()))
    start = max(0, loud - round(random.uniform(0.2, 0.8) * length))
    piece = samples[start : start + length]
    return piece * tukey(len(piece), min(1, _FADES / len(piece))).astype(np.float32)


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
    result = coloured(_white(length, random), random, 6, random.uniform(-6, 1))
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
            knock = coloured(_white(len(decay), random), random, 12, 0)
            result[start : start + len(decay)] += knock * decay / (knock.std() + 1e-9) * 4
    return result


def _white(length: int, random: np.random.Generator) -> Samples:
    return random.standard_normal(length, np.float32)


def coloured(
    samples: Samples, random: np.random.Generator, spread_db: float, tilt_db: float
) -> Samples:
    """`samples` through a random equaliser, which slopes by `tilt_db` an octave."""
    size = 1 << len(samples).bit_length()
    octaves = np.log2(np.maximum(np.fft.rfftfreq(size, 1 / RATE), 62.5) / 62.5)
    gains = np.interp(octaves, np.arange(8), random.normal(0, spread_db, 8)) + tilt_db * octaves
    spectrum = np.fft.rfft(samples, size) * 10 ** (gains / 20)
    return np.fft.irfft(spectrum)[: len(samples)].astype(np.float32)


def _room(random: np.random.Generator) -> Samples:
    """The direct sound, then noise that dies away, its treble first."""
    seconds = random.uniform(0.15, 1.3)
    time = np.arange(round(seconds * RATE)) / RATE
    tail = np.zeros(len(time), np.float32)
    for tilt_db, lasts in ((-3, seconds), (0, seconds * random.uniform(0.4, 1))):
        part = coloured(_white(len(time), random), random, 3, tilt_db)
        tail += part / part.std() * 10 ** (-3 * time / lasts)
    tail[: random.integers(16, 160)] = 0
    tail *= 10 ** (-random.uniform(-10, 10) / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return tail
