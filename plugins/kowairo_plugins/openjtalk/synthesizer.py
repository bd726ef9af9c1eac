"""Speech from HTS voices."""

import os
import tempfile
from pathlib import Path

import numpy as np
import pyopenjtalk
import soxr
from pyopenjtalk.htsengine import HTSEngine

from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Samples
from kowairo_plugins.openjtalk.frontend import labels
from kowairo_plugins.openjtalk.narrowband import narrowed


class OpenJTalk:
    """The voice "Mei (normal)" that comes with pyopenjtalk, or the .htsvoice file `voice`."""

    def __init__(self, language: str = "ja", voice: str | None = None) -> None:
        if language != "ja":
            raise KowairoError(f"Open JTalk reads only Japanese, not {language!r}; use espeak")
        file = Path(voice or os.fsdecode(pyopenjtalk.DEFAULT_HTS_VOICE))
        if not file.is_file():
            raise KowairoError(f"the voice {file} is not there; name an .htsvoice file")
        self._engine = self._load(file)

    def _load(self, file: Path) -> HTSEngine:
        return HTSEngine(os.fsencode(file))

    def synthesize(self, text: str, speed: float = 1.0) -> Samples:
        pieces = [np.empty(0)]
        for piece in labels(text):
            self._engine.set_speed(speed)
            pieces.append(self._engine.synthesize(piece))
        samples = np.concatenate(pieces, dtype=np.float32) / np.float32(32768)
        return soxr.resample(samples, self._engine.get_sampling_frequency(), RATE)


class OpenJTalk16k(OpenJTalk):
    """The same voice, rendered straight at 16 kHz for a fraction of the work."""

    def _load(self, file: Path) -> HTSEngine:
        with tempfile.NamedTemporaryFile(suffix=".htsvoice") as draft:
            draft.write(narrowed(file.read_bytes()))
            draft.flush()
            return super()._load(Path(draft.name))
