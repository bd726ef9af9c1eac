"""The speech embedding, taken from the encoder's pass that recognition goes on to finish."""

import numpy as np

from kowairo.config import Settings
from kowairo.interfaces import Samples
from kowairo_plugins.whisper.encoder import early_encoder
from kowairo_plugins.whisper.pieces import pieces

TAPS = (3, 4, 6)
"""Block 3 knows most about arousal, 4 carries valence to other languages, and 6 resists noise."""

_WIDTH = 768


class SharedEmbedder:
    """768 layer-normalised values every 20 ms from each of Whisper small's blocks 3, 4 and 6."""

    shares_encoder = True

    def __init__(self, settings: Settings) -> None:
        self._encoder = early_encoder(settings)

    def embed(self, samples: Samples) -> Samples:
        passes = [self._encoder.encode(piece) for piece in pieces(samples)]
        frames = np.empty((sum(one.length for one in passes), len(TAPS), _WIDTH), np.float32)
        for column, tap in enumerate(TAPS):
            np.concatenate([one.frames(tap) for one in passes], out=frames[:, column])
        return frames.reshape(len(frames), -1)
