"""Synthetic speech, and the command line."""

import subprocess
import sys
from functools import cache

import numpy as np

from kowairo.interfaces import RATE, load_plugin

KOWAIRO = [sys.executable, "-m", "kowairo"]


@cache
def say(text, language="ja"):
    """`text` as 16 kHz samples. The array is shared, so leave it unchanged."""
    voice = load_plugin("synthesizers", "openjtalk" if language == "ja" else "espeak")(language)
    return voice.synthesize(text) * np.float32(0.5)


def trimmed(samples):
    """`samples` without the silence at either end."""
    first, *_, last = np.flatnonzero(np.abs(samples) > 0.01)
    return samples[first:last]


def hush(seconds, seed=0):
    """A quiet room."""
    return np.random.default_rng(seed).normal(0, 3e-4, round(seconds * RATE)).astype(np.float32)


def talk(*texts, language="ja", gap=1.6):
    """Utterances one after another in a quiet room."""
    pieces = [piece for text in texts for piece in (say(text, language), np.zeros(int(gap * RATE)))]
    samples = np.concatenate([np.zeros(RATE // 2), *pieces], dtype=np.float32)
    return samples + hush(len(samples) / RATE)


def kowairo(*arguments, **options):
    """Run the command to its end."""
    command = [*KOWAIRO, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=240, **options)
