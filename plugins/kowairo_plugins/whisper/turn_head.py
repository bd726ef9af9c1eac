"""The probability that a turn is over, read from the states that transcribed it.

The encoder's last frames hold the fall or the lingering of the voice, and the decoder's state
after the last word holds what it expects to follow. A linear head on both costs almost nothing.
It has one row of weights for Japanese transcripts, and one for all others.
`python -m kowairo.training.turns head` rebuilds them.
"""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from kowairo.interfaces import Samples
from kowairo_plugins.whisper.encoder import EARLY, standardized
from kowairo_plugins.whisper.passages import Passage
from kowairo_plugins.whisper.rescoring import EncodedSpeech

_FILE = Path(__file__).with_name("turn_head.safetensors")
_TAIL = 8  # These frames are the 160 ms in which the voice dies away.
_SYLLABLES = 12  # These are the 240 ms before them.


def turn_features(speech: EncodedSpeech, last: Passage) -> Samples | None:
    """The head's input, for `speech` that ends with `last`; None unless the model is small."""
    if speech.model.size != "small":
        return None
    vocabulary, tokens = speech.model.vocabulary(last.language), last.attempt.tokens
    words = max((n for n, token in enumerate(tokens, 1) if vocabulary.is_word(token)), default=0)
    features = [*standardized(last.attempt.states[[words, -1]])]
    end = speech.encoded.length
    tail = max(0, end - _TAIL)
    parts = slice(max(0, tail - _SYLLABLES), max(1, tail)), slice(tail, end)
    middle, top = map(speech.encoded.state, (EARLY, speech.model.encoder.blocks))
    # The frames of silence that the encoder adds after the audio attend to its last words.
    pieces = [*(state[part] for state in (middle, top) for part in parts), top[end - len(top) :]]
    return np.concatenate([*features, *(standardized(piece).mean(0) for piece in pieces)])


def finished(speech: EncodedSpeech, last: Passage) -> float | None:
    """The probability that the turn is over, if the head can tell."""
    if (features := turn_features(speech, last)) is None:
        return None
    row = int(last.language == "ja")
    odds = features @ _head()["weight"][row] + _head()["bias"][row]
    return float(np.exp(-np.logaddexp(0, -odds)))


@cache
def _head() -> dict[str, Samples]:
    return load_file(_FILE)
