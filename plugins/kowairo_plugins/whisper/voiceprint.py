"""Voice prints from the encoder's pass that recognition makes anyway, and from a small network.

The encoder has heard far more voices and languages. The network learned to ignore rooms and
noise, and hears too little context to blur a change of speaker. They err on different people.
"""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from kowairo.config import Settings
from kowairo.interfaces import Samples
from kowairo.speakers.prints import unit
from kowairo_plugins.whisper.encoder import early_encoder
from kowairo_plugins.whisper.memo import AudioMemo
from kowairo_plugins.whisper.pieces import pieces
from kowairo_plugins.whisper.voice_frames import PieceFrames, Spans, SpeechFrames, load_weights

HEAD_FILE = Path(__file__).with_name("voiceprint.safetensors")
FUSION_FILE = Path(__file__).with_name("voiceprint_fusion.safetensors")

_NETWORK_SHARE = 0.3  # The network decides this share of a cosine between two prints.
_REMEMBERED_S = 30  # An utterance is asked about several times, and its pieces again as it grows.
_HEAD, _FUSION = load_weights(HEAD_FILE), load_weights(FUSION_FILE)


class WhisperVoicePrinter:
    """docs/speakers.md gives the commands that fit the head, the network and their fusion."""

    head_file, fusion_file = HEAD_FILE, FUSION_FILE
    version = "".join(f"{zlib.crc32(part['projection'].data):08x}" for part in (_HEAD, _FUSION))
    calibration = tuple(_FUSION["calibration"].tolist())

    def __init__(self, settings: Settings) -> None:
        self._encoder = early_encoder(settings)
        self._pieces: AudioMemo[PieceFrames] = AudioMemo(_REMEMBERED_S)
        self._latest: AudioMemo[Callable[[], SpeechFrames]] = AudioMemo(0)
        self.fusion = _FUSION
        """The centre and the projection for the network's rows. Training replaces them."""

    def voice_prints(self, samples: Samples, spans: Spans) -> Samples:
        speech = self._speech(samples)
        encoded = (speech.means(spans) - _HEAD["center"]) @ _HEAD["projection"]
        heard = (speech.heard(spans) - self.fusion["center"]) @ self.fusion["projection"]
        return np.hstack(
            [unit(encoded) * (1 - _NETWORK_SHARE) ** 0.5, unit(heard) * _NETWORK_SHARE**0.5]
        )

    def agitation(self, samples: Samples) -> float:
        [mean] = self.means(samples, [(0, len(samples))])
        return float((mean - _HEAD["center"]) @ _HEAD["agitation"])

    def means(self, samples: Samples, spans: Spans) -> Samples:
        """The weighted mean of the encoder's frames in each span, which is the head's input."""
        return self._speech(samples).means(spans)

    def heard(self, samples: Samples, spans: Spans) -> Samples:
        """The network's description of each span, at a length of 1."""
        return self._speech(samples).heard(spans)

    def _speech(self, samples: Samples) -> SpeechFrames:
        def cut() -> SpeechFrames:
            return SpeechFrames([self._piece(piece) for piece in pieces(samples)])

        return self._latest.get(samples, lambda: cache(cut))()

    def _piece(self, samples: Samples) -> PieceFrames:
        return self._pieces.get(samples, lambda: PieceFrames(self._encoder, samples))
