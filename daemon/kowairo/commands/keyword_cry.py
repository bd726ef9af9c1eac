"""Telling a cry from calm speech. `python -m kowairo.training.turns cries` fits the head."""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from kowairo.audio.segmenter import LEAD
from kowairo.interfaces import FRAME, RATE, Samples

CRY_FILE = Path(__file__).with_name("keyword_cry.safetensors")
_LEAD_FRAMES = 50 * LEAD * FRAME // RATE  # The encoder gives 50 frames a second.


def voice_summary(frames: Samples) -> Samples:
    """The head's input: the mean of a short utterance's frames, without its lead."""
    return frames[min(_LEAD_FRAMES, len(frames) // 2) :].mean(0)


def cry_probability(frames: Samples) -> float:
    """The probability that a short utterance is angry or fearful, from `WindowHearing.frames`."""
    odds = voice_summary(frames) @ _head()["weight"] + _head()["bias"][0]
    return float(np.exp(-np.logaddexp(0, -odds)))


@cache
def _head() -> dict[str, Samples]:
    return load_file(CRY_FILE)
