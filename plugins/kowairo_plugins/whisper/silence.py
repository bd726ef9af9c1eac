"""The rest of Whisper's 30 s window, encoded once.

Whisper learned that speech has ended from the long silence after it. Given a short window, it
says the words again. It is the decoder that needs to see that silence, so the encoder runs on
the speech alone, and a thinned, stored encoding of silence is appended to its output.
"""

from pathlib import Path
from typing import Any

import numpy as np

from kowairo.interfaces import RATE, Samples
from kowairo_plugins.whisper import encoder
from kowairo_plugins.whisper.spectrogram import LONGEST

_FILE = "silence.npy"
_THINNING = 4
_SHORTEST = 4 * RATE
_AFTER = RATE


def write(folder: Path) -> None:
    """Encode a sentence and the silence after it with the model in `folder`.

    Silence is encoded differently after speech than after noise, and only the first kind works.
    """
    from kowairo_plugins.espeak import ESpeak

    speech = ESpeak("en").synthesize("The robot waits in the quiet hall for a visitor.")
    encoded = encoder.encode(encoder.load(folder, threads=1), speech * 0.3, LONGEST)
    np.save(folder / _FILE, np.array(encoded)[0, ::_THINNING])


class ShortWindow:
    """Encodes at a cost that follows the utterance's length."""

    def __init__(self, model: Any, folder: Path) -> None:
        self._model, self._silence = model, np.load(folder / _FILE)

    def encode(self, samples: Samples) -> Any:
        length = min(max(_SHORTEST, len(samples) + _AFTER), LONGEST)
        speech = np.array(encoder.encode(self._model, samples, length))[0]
        rest = self._silence[-(-len(speech) // _THINNING) :]
        return encoder.view(np.concatenate([speech, rest]))
