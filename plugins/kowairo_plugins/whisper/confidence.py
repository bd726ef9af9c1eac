"""The share of a transcript's characters that can be expected to be right.

It is a logistic function of a few signs. A size of Whisper with no weights of its own uses small's.
`python -m kowairo.training.recognition.confidence` fits them.
"""

import json
import math
from functools import cache
from pathlib import Path

import numpy as np

from kowairo_plugins.whisper.passages import Passage

FILE = Path(__file__).with_name("confidence.json")


def signs(passage: Passage) -> dict[str, float]:
    """What tells how far a passage can be trusted."""
    scores, coverage = passage.attempt.scores, passage.coverage
    seconds = max(passage.loudness.seconds, 0.2)
    return {
        "bias": 1.0,
        "log of the mean surprise of a token": math.log(0.02 - float(scores.mean())),
        "share of tokens below even odds": float(np.mean(scores < math.log(0.5))),
        "probability of no speech": passage.no_speech,
        "log of the seconds of sound": math.log(seconds),
        "log of the tokens a second": math.log(len(scores) / seconds),
        "attention on the speech": coverage.focus,
        "share of the speech missed": min(coverage.missed_s / seconds, 1.0),
    }


def confidence(passage: Passage, size: str) -> float:
    """From 0 to 1. It is 0 for a text that never ended, for an invented one and for none."""
    if not passage.attempt.ended or passage.invented or not passage.listed:
        return 0.0
    weights = _weights().get(size, _weights()["small"])
    odds = sum(weights[name] * value for name, value in signs(passage).items())
    unrepeated = 1 - len(passage.coverage.echoes) / len(passage.attempt.scores)
    return unrepeated * float(np.exp(-np.logaddexp(0, -odds)))


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(FILE.read_text("utf-8"))["weights"]
