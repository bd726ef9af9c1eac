"""The probability that a turn is over, read from the states that transcribed it.

The encoder's last frames hold the fall or the lingering of the voice, and the decoder's state
after the last word holds what it expects to follow. A linear head on both costs almost nothing.
`python -m kowairo.training.turns head` rebuilds its weights.
"""

import re
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from kowairo.interfaces import Samples
from kowairo_plugins.whisper.beam import Attempt
from kowairo_plugins.whisper.encoder import standardized
from kowairo_plugins.whisper.model import WhisperNetwork

_FILE = Path(__file__).with_name("turn_head.safetensors")
_SMALL = (12, 768)  # These are the blocks and the width of the model that the head was fitted to.
_LAST_FRAMES = 8  # These are the last 160 ms of the audio.
_WORD = re.compile(r"[\w\ufffd]")


def turn_features(
    model: WhisperNetwork, samples: Samples, attempt: Attempt, language: str
) -> Samples:
    """The head's input for `samples`, of which `attempt` is the transcript."""
    encoded, pieces = model.encoder.encode(samples), model.vocabulary(language).pieces
    spelled = (pieces[token].decode(errors="replace") for token in attempt.tokens)
    words = max((n for n, piece in enumerate(spelled, 1) if _WORD.search(piece)), default=0)
    # The frames of silence that the encoder adds after the audio attend to its last words.
    frames = encoded.state(model.encoder.blocks)
    last, added = frames[: encoded.length][-_LAST_FRAMES:], frames[encoded.length - len(frames) :]
    voice = [standardized(part).mean(0) for part in (last, added)]
    return np.concatenate([*standardized(attempt.states[[words, -1]]), *voice])


def finished(
    model: WhisperNetwork, samples: Samples, attempt: Attempt, language: str
) -> float | None:
    """The probability that the turn is over; None for a model other than Whisper small."""
    if (model.encoder.blocks, attempt.states.shape[1]) != _SMALL:
        return None
    head = _head()
    odds = turn_features(model, samples, attempt, language) @ head["weight"] + head["bias"][0]
    return float(np.exp(-np.logaddexp(0, -odds)))


@cache
def _head() -> dict[str, Samples]:
    return load_file(_FILE)
