"""Recording a clip again: another size of speaker, room, microphone, codec and gain.

Each corpus has its own microphones and codec. Emotional and calm speech go through the same
random channels here, so that a model cannot tell the emotion from the channel.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import av
import numpy as np
from scipy.signal import butter, sosfilt

from kowairo.audio.levels import level_db
from kowairo.interfaces import RATE, Samples
from kowairo.training.corpora.degradation import coloured, noise, resized
from kowairo.training.corpora.rooms import in_room, with_noise

_CODECS = (("libopus", 10_000), ("libopus", 16_000), ("libopus", 28_000), ("libmp3lame", 24_000))
_MOST_SILENCE_S = 0.5


def rerecorded(
    samples: Samples, seed: int, session: int, rooms: Sequence[Path], noises: Sequence[Path]
) -> Samples:
    """`samples` through a random channel, which is the same for all clips of one `session`.

    `seed` chooses what differs within a session: the silence around the speech, and the noise.
    """
    channel, random = np.random.default_rng(session), np.random.default_rng(seed)
    small = channel.random() < 0.25  # these stand for children
    samples = resized(samples, session, (0.76, 0.88) if small else (0.9, 1.14))
    samples = np.pad(samples, random.integers(round(_MOST_SILENCE_S * RATE), size=2))
    room, sound = (files[int(channel.integers(len(files)))] for files in (rooms, noises))
    samples = in_room(
        samples,
        room if channel.random() < 0.65 else None,
        sound if channel.random() < 0.55 else None,
        snr_db=channel.uniform(5, 28),
        direct_db=channel.uniform(-4, 14),
        seed=seed,
    )
    hiss = noise(len(samples), np.random.default_rng([session, 1]))
    samples = _microphone(with_noise(samples, hiss, channel.uniform(15, 60)), channel)
    level = channel.uniform(-42, -14) + random.normal(0, 2)
    samples = np.clip(samples * np.float32(10 ** ((level - level_db(samples)) / 20)), -1, 1)
    if channel.random() < 0.5:
        samples = encoded(samples, *_CODECS[channel.integers(len(_CODECS))])
    return samples


def encoded(samples: Samples, codec: str, bit_rate: int) -> Samples:
    """`samples` after a lossy codec of FFmpeg's, which also delays them a little."""
    encoder: Any = av.CodecContext.create(codec, "w")
    encoder.sample_rate, encoder.layout, encoder.bit_rate = RATE, "mono", bit_rate
    encoder.format = "flt" if codec == "libopus" else "fltp"
    encoder.options = {"compression_level": "3" if codec == "libopus" else "7"}  # for speed
    frame = av.AudioFrame.from_ndarray(samples[None], encoder.format.name, "mono")
    frame.sample_rate = RATE
    decoder: Any = av.CodecContext.create(encoder.codec.canonical_name, "r")
    decoder.layout = "mono"
    packets = [*encoder.encode(frame), *encoder.encode(None)]
    resampler = av.AudioResampler("flt", "mono", RATE)
    decoded = [piece for packet in packets for piece in decoder.decode(packet)]
    pieces = [piece for each in decoded for piece in resampler.resample(each)]
    return np.concatenate([piece.to_ndarray()[0] for piece in pieces])


def _microphone(samples: Samples, channel: np.random.Generator) -> Samples:
    """Through a random equaliser, and at times without the bass or the treble."""
    samples = coloured(samples, channel, spread_db=3, tilt_db=channel.normal(0, 1.2))
    for kind, chance, hertz in (("highpass", 0.3, (120, 600)), ("lowpass", 0.15, (3400, 6500))):
        if channel.random() < chance:
            order = 2 if kind == "highpass" else 8
            sections = butter(order, channel.uniform(*hertz), kind, output="sos", fs=RATE)
            samples = sosfilt(sections, samples).astype(np.float32)
    return samples
