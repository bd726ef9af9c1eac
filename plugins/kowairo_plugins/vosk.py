"""Recognition with Vosk, fed while the person speaks."""

import json
import shutil
import zipfile
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Samples, Transcript, plugins
from kowairo.models import store
from kowairo.models.recipe import Download, Recipe

_CHUNK = RATE // 10  # Vosk's results depend on how it is fed, so it always gets this many samples
_UNSPACED = ("ja", "zh")


def _unzip(source: Path, target: Path) -> None:
    [archive] = source.glob("vosk-model-*.zip")
    with zipfile.ZipFile(archive) as contents:
        contents.extractall(target)  # strips absolute paths and "..", and makes no links
    for entry in (target / archive.stem).iterdir():
        shutil.move(entry, target)
    (target / archive.stem).rmdir()


def _recipe(description: str, name: str, checksum: str) -> Recipe:
    download = Download(f"https://alphacephei.com/vosk/models/{name}.zip", checksum)
    return Recipe(f"{description} ({name})", (download,), _unzip, marker="am/final.mdl")


JAPANESE = _recipe(
    "Vosk, Japanese", "vosk-model-small-ja-0.22", "md5:0e3163dd62dfb0d823353718ac3cbf79"
)
ENGLISH = _recipe(
    "Vosk, English",
    "vosk-model-small-en-us-0.15",
    "sha256:30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498",
)


class Vosk:
    """The model in the folder `vosk_model`, or else the official one for the language."""

    incremental = True

    def __init__(self, settings: Settings, lanes: int = 1) -> None:
        import vosk

        name = settings.vosk_model or f"vosk-{settings.language}"
        if not settings.vosk_model and name not in plugins("models"):
            raise KowairoError(
                f"no Vosk model is listed for {settings.language!r}; "
                "download one and name its folder with --vosk-model"
            )
        folder = store.locate(name)
        vosk.SetLogLevel(-1)
        try:
            self._model = vosk.Model(str(folder))
        except Exception as error:  # Vosk raises nothing more specific
            raise KowairoError(
                f"{folder} is not a Vosk model; name the folder that holds am/ and conf/"
            ) from error
        self._separator = "" if settings.language in _UNSPACED else " "

    def open(self) -> "_Stream":
        import vosk

        decoder = vosk.KaldiRecognizer(self._model, RATE)
        decoder.SetWords(True)
        return _Stream(decoder, self._separator)


class _Stream:
    def __init__(self, decoder: Any, separator: str) -> None:
        self._decoder, self._separator = decoder, separator
        self._pending = b""
        self._words: list[dict[str, Any]] = []  # up to the last pause that Vosk found

    def feed(self, samples: Samples) -> None:
        data = self._pending + (np.clip(samples, -1, 1) * 32767).astype(np.int16).tobytes()
        whole = len(data) - len(data) % (2 * _CHUNK)
        for start in range(0, whole, 2 * _CHUNK):
            self._accept(data[start : start + 2 * _CHUNK])
        self._pending = data[whole:]

    def partial(self) -> str:
        recent = json.loads(self._decoder.PartialResult()).get("partial", "").split()
        return self._separator.join([word["word"] for word in self._words] + recent)

    def finish(self) -> Transcript:
        self._accept(self._pending)
        words = self._words + json.loads(self._decoder.FinalResult()).get("result", [])
        text = self._separator.join(word["word"] for word in words)
        return Transcript(text, fmean(word["conf"] for word in words) if words else 0.0)

    def _accept(self, data: bytes) -> None:
        if data and self._decoder.AcceptWaveform(data):
            self._words += json.loads(self._decoder.Result()).get("result", [])
