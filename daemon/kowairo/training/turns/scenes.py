"""A recording as the daemon would hear it: in its own room, frame by frame."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from kowairo.audio.gate import Gate
from kowairo.audio.levels import level_db
from kowairo.audio.segmenter import Activity
from kowairo.config import Settings
from kowairo.interfaces import FRAME, RATE, Detector, Samples, load_plugin

_SAMPLE = 2048  # The room's sound is learned from this many samples.
_FAINTEST = 1e-5  # Anything fainter is digital silence, which no microphone gives.


def room_sound(samples: Samples, length: int) -> Samples:
    """Steady noise with the spectrum and level of the quietest eighth of a second in `samples`."""
    pieces = sliding_window_view(samples, _SAMPLE)[:: _SAMPLE // 8]
    live = pieces.reshape(len(pieces), 8, -1).std(2).min(1) > _FAINTEST
    quietest = pieces[np.where(live, pieces.std(1), np.inf).argmin()]
    spectrum = np.abs(np.fft.rfft((quietest - quietest.mean()) * np.hanning(_SAMPLE), 1 << 17))
    phases = np.exp(2j * np.pi * np.random.default_rng(0).random(len(spectrum)))
    sound = np.resize(np.fft.irfft(spectrum * phases), length)
    return (sound * quietest.std() / (sound.std() + 1e-12)).astype(np.float32)


def in_its_room(samples: Samples, before_s: float = 0.32, after_s: float = 0.8) -> Samples:
    """`samples` with their room's sound around them, so that their end is like any pause."""
    before, after = round(before_s * RATE), round(after_s * RATE)
    sound = room_sound(samples, before + after)
    return np.concatenate([sound[:before], np.trim_zeros(samples, "b"), sound[before:]])


def trimmed(samples: Samples, quiet_db: float = 25, margin: int = 0) -> Samples:
    """From the first to the last frame within `quiet_db` of the loudest, and `margin` more."""
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    levels = np.array([level_db(frame) for frame in frames])
    loud = np.flatnonzero(levels > levels.max() - quiet_db)
    return samples[max(0, loud[0] - margin) * FRAME : (loud[-1] + 1 + margin) * FRAME]


@cache
def detector() -> Detector:
    """The default voice detector, loaded once."""
    loaded: Detector = load_plugin("detectors", Settings().detector)()
    return loaded


def judged_frames(samples: Samples) -> list[tuple[Samples, Activity]]:
    """Each whole frame of a stream, with what the default detector and gate make of it."""
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    gate = Gate(Settings())
    detector().reset()
    probabilities = detector().probabilities(frames).tolist()
    return [(f, gate.judge(f, p)) for f, p in zip(frames, probabilities, strict=True)]
