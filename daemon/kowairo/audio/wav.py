"""Writing speech to a file."""

import wave
from pathlib import Path

import numpy as np

from kowairo.files import atomic_write
from kowairo.interfaces import RATE, Samples


def pcm16(samples: Samples) -> bytes:
    """Signed 16-bit little-endian samples."""
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def write_wav(path: Path, samples: Samples) -> None:
    """A 16 kHz WAV file that only its owner can read."""
    with atomic_write(path, 0o600) as file, wave.open(file, "wb") as audio:
        audio.setparams((1, 2, RATE, 0, "NONE", ""))
        audio.writeframes(pcm16(samples))
