"""Synthetic speakers for the commands that the weights are fitted on."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import soxr

from kowairo.interfaces import RATE, Samples, load_plugin
from kowairo.training.commands.strangers import stranger
from kowairo.training.corpora.rooms import in_room, training_rooms

Voice = Callable[[str], Samples]

_NOISES = ("boiler.opus", "running_tap.opus", "washing_machine.opus", "exercise_bike.wav")
"""The benchmarks use other noises."""


def hts_voice(file: Path, speaker: int, speed: float) -> Voice:
    """An HTS voice as it is if `speaker` is 0, and otherwise as that stranger."""
    return lambda text: _hts(file, speaker).synthesize(text, speed)


def espeak_voice(name: str) -> Voice:
    return lambda text: load_plugin("synthesizers", "espeak")("en", name).synthesize(text, 0.9)


def piper_voice(file: Path) -> Voice:
    """This needs the package piper-tts."""
    return partial(_piper_speech, file)


def in_noise(samples: Samples, corpora: Path, snr_db: float, seed: int) -> Samples:
    """`samples` between two pauses, over one of the training noises, and at times in a room."""
    random = np.random.default_rng(seed)
    rooms = training_rooms(corpora)
    room = rooms[random.integers(len(rooms))] if random.random() < 0.3 else None
    padded = np.pad(samples * np.float32(0.3 / np.abs(samples).max()), RATE // 3)
    noise = corpora / "noise" / _NOISES[random.integers(len(_NOISES))]
    return in_room(padded, room, noise, snr_db, direct_db=6, seed=seed)


@cache
def _hts(file: Path, speaker: int) -> Any:
    if speaker:
        return stranger(file, np.random.default_rng(speaker))
    return load_plugin("synthesizers", "openjtalk")("ja", str(file))


@cache
def _piper(file: Path) -> Any:
    import onnxruntime
    from piper import PiperVoice

    voice, options = PiperVoice.load(file), onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    voice.session = onnxruntime.InferenceSession(file, options)
    return voice


def _piper_speech(file: Path, text: str) -> Samples:
    chunks = list(_piper(file).synthesize(f"{text}."))
    samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
    return soxr.resample(samples, chunks[0].sample_rate, RATE)
