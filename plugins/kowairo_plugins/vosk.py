"""Recognition with Vosk, fed while the person speaks."""

import copy
import json
import re
import shutil
import zipfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from kowairo.audio.wav import pcm16
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Entry, Samples, Transcript, plugins
from kowairo.language.scripts import UNSPACED
from kowairo.models import store
from kowairo.models.recipe import Download, Recipe

_CHUNK = RATE // 10  # Vosk's results depend on how it is fed, so it always gets this many samples
_LONGEST_WORD = 30
_PHRASE_WEIGHT = 400  # times that a grammar lists a phrase, against once for each word heard freely
_REFUSED = -100.0


def _load(folder: Path) -> Any:
    import vosk

    vosk.SetLogLevel(-1)
    try:
        return vosk.Model(str(folder))
    except Exception as error:  # Vosk raises nothing more specific
        raise KowairoError(
            f"{folder} is not a Vosk model; name the folder that holds am/ and conf/"
        ) from error


def _unzip(name: str, source: Path, target: Path) -> None:
    archive = source / f"{name}.zip"
    with zipfile.ZipFile(archive) as contents:
        contents.extractall(target)  # strips absolute paths and "..", and makes no links
    for entry in (target / archive.stem).iterdir():
        shutil.move(entry, target)
    (target / archive.stem).rmdir()


def _check_language(language: str, common_words: str, folder: Path) -> None:
    model = _load(folder)
    if any(model.vosk_model_find_word(word) < 0 for word in common_words.split()):
        raise KowairoError(
            f"{folder} is not a Vosk model of {language}; name one that is, or use this one with "
            "--vosk-model and --language"
        )


def _recipe(language: str, common_words: str, name: str, checksum: str) -> Recipe:
    return Recipe(
        f"Vosk, {language} ({name})",
        (Download(f"https://alphacephei.com/vosk/models/{name}.zip", checksum),),
        partial(_unzip, name),
        marker="am/final.mdl",
        check_copy=partial(_check_language, language, common_words),
    )


JAPANESE = _recipe(
    "Japanese", "です ます これ", "vosk-model-small-ja-0.22", "md5:0e3163dd62dfb0d823353718ac3cbf79"
)
ENGLISH = _recipe(
    "English",
    "the would because although themselves",
    "vosk-model-small-en-us-0.15",
    "sha256:30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498",
)


def _bare(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


class Vosk:
    """The model in the folder `vosk_model`, or else the official one for the language."""

    incremental = True

    def __init__(self, settings: Settings, lanes: int = 1) -> None:
        name = settings.vosk_model or f"vosk-{settings.language}"
        if not settings.vosk_model and name not in plugins("models"):
            raise KowairoError(
                f"no Vosk model is listed for {settings.language!r}; "
                "download one and name its folder with --vosk-model"
            )
        folder = store.locate(name)
        self._model = _load(folder)
        self._separator = "" if settings.language in UNSPACED else " "
        self._takes_grammar = any(folder.glob("**/HCLr.fst"))
        self._scores = False

    def guided(
        self, settings: Settings, phrases: Sequence[Entry], words: Sequence[Entry]
    ) -> tuple["Vosk", list[str]]:
        """Finds the phrases' words in the lexicon, and reports those that it lacks."""
        other, notices = copy.copy(self), []
        for kind, entries in (("phrases", phrases), ("words", words)):
            unknown = {
                word: None
                for entry in entries
                for word in self._segmented(entry.text)
                if not self._knows(word)
            }
            if unknown:
                shown = ", ".join(list(unknown)[:20]) + ", ..." * (len(unknown) > 20)
                notices.append(
                    f"Vosk's lexicon lacks these of the {kind}: {shown}; it can hear them only as "
                    "other words of the same sound, so reword them or use a larger model"
                )
        other._scores = bool(phrases) and self._takes_grammar
        if phrases and not self._takes_grammar:
            notices.append("this Vosk model takes no grammar, so phrases must be heard exactly")
        return other, notices

    def open(self, grammar: Sequence[str] | None = None) -> "_Stream":
        import vosk

        # Vosk's JSON parser does not know \u escapes.
        extra = [json.dumps(grammar, ensure_ascii=False)] if grammar else []
        decoder = vosk.KaldiRecognizer(self._model, RATE, *extra)
        decoder.SetWords(True)
        return _Stream(decoder, self._separator, self._score if self._scores else None)

    def _score(self, samples: Samples, heard: list[str], texts: Sequence[str]) -> list[float]:
        """Decode again, under a grammar of `texts` and the words that were `heard` freely.

        Under the phrases alone, a near miss or a negation would be pressed into one of them.
        """
        free, bare = _bare("".join(heard)), list(map(_bare, texts))
        sentences = [self._segmented(text) for text in texts if _bare(text) != free]
        known = [" ".join(words) for words in sentences if all(map(self._knows, words))]
        stream = self.open([*known * _PHRASE_WEIGHT, *heard, *filter(self._knows, ["[unk]"])])
        stream.feed(samples)
        chosen = _bare(stream.finish().text)
        return [0.0 if text == (chosen if chosen in bare else free) else _REFUSED for text in bare]

    def _knows(self, word: str) -> bool:
        return self._model.vosk_model_find_word(word) >= 0

    def _segmented(self, text: str) -> list[str]:
        """`text` as the fewest words of the lexicon. What cannot be spelled so is left whole."""
        words: list[str] = []
        for piece in re.findall(r"[\w']+", text):
            piece = piece if self._knows(piece) else piece.lower()
            ways: dict[int, list[str]] = {0: []}
            for end in range(1, len(piece) + 1):
                # An English word that is missing could be spelled with letters, but not heard so.
                starts = [0] if piece.isascii() else range(max(0, end - _LONGEST_WORD), end)
                found = [
                    [*ways[start], piece[start:end]]
                    for start in starts
                    if start in ways and self._knows(piece[start:end])
                ]
                if found:
                    ways[end] = min(found, key=len)
            words += ways.get(len(piece), [piece])
        return words


class _Stream:
    def __init__(self, decoder: Any, separator: str, score: Any) -> None:
        self._decoder, self._separator, self._score = decoder, separator, score
        self._pieces: list[Samples] = []
        self._pending = b""
        self._words: list[dict[str, Any]] = []  # up to the last pause that Vosk found

    def feed(self, samples: Samples) -> None:
        self._pieces.append(samples)
        data = self._pending + pcm16(samples)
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
        if not words:
            return Transcript("", 0.0)
        heard = [word["word"] for word in words]
        score = self._score and partial(self._score, np.concatenate(self._pieces), heard)
        confidence = fmean(word["conf"] for word in words)
        return Transcript(self._separator.join(heard), confidence, score=score)

    def _accept(self, data: bytes) -> None:
        if data and self._decoder.AcceptWaveform(data):
            self._words += json.loads(self._decoder.Result()).get("result", [])
