"""The recipes of the two models that come with Kowairo. docs/model-card.md gives the reasons."""

from dataclasses import replace
from pathlib import Path

from kowairo.config import Settings
from kowairo.emotion.features import ANY_LANGUAGE, Features, Voice
from kowairo.emotion.model import Description, Fitting, Model
from kowairo.errors import KowairoError
from kowairo.training import synthetic
from kowairo.training.augmentation import copies
from kowairo.training.corpus import Corpus, Selection, Take, open_corpora
from kowairo.training.dataset import Dataset, measure
from kowairo.training.degradation import excerpt
from kowairo.training.fitting import fit_model
from kowairo.training.measurement import Job
from kowairo.training.speech import fit_speech

DESIGNS = {
    "paper": Description(),
    "default": Description(
        features=Features(
            level_db=-26.0,
            voices={"ja": Voice("openjtalk-16k", speed=2.0), ANY_LANGUAGE: Voice("espeak")},
            embedder="whisper-base",
        ),
        fitting=Fitting(gamma=0.7, dimensions=128, prosody_weight=0.5),
    ),
}
VOICES = ("mei", "takumi")

_REPLIES = "はい いいえ うん ううん えっ あっ ええ おい ねえ だめ 待って よし ほら へえ まあ そう"


def listed(folder: Path, name: str, *where: str) -> list[Take]:
    """The takes of the corpus in the subfolder `name` that pass the filters."""
    if not (folder / name).is_dir():
        raise KowairoError(f"{folder} has no folder {name}; docs/training.md lists what it needs")
    return open_corpora([folder / name], Settings(), Selection(where)).takes


def measured(name: str, takes: list[Take], recognized: bool = False) -> Dataset:
    """`takes`, with the features of the shipped model `name`."""
    return measure(Corpus(takes), Job(DESIGNS[name].features, Settings(), recognized))


def training_takes(name: str, folder: Path) -> list[Take]:
    """What the estimators of the model `name` learn from, weighted."""
    crema, emodb = listed(folder, "crema-d"), listed(folder, "emodb")
    if name == "paper":
        return crema + [replace(take, weight=0.5) for take in emodb]
    calm = listed(folder, "commonvoice-ja", "split!=test")
    texts = synthetic.sentences(folder / "ita-text")
    styles = [t for v in VOICES for t in synthetic.readings(folder / "hts-voices" / v, texts, 30)]
    others = emodb + [replace(take, target=(0.0, 0.0)) for take in calm] + styles
    others = [replace(take, weight=0.5) for take in others]
    return crema + others + copies(crema, 1) + copies(others, 2)


def speech_takes(folder: Path, spoken: list[Take]) -> tuple[list[Take], list[Take]]:
    """Short speech to add to `spoken`, and what is not speech."""
    voices = [folder / "hts-voices" / voice for voice in VOICES]
    replies = [take for voice in voices for take in synthetic.readings(voice, _REPLIES.split(), 12)]
    whole = [take for take in spoken if take.change is None]
    short = replies + copies(replies, 1) + copies(whole[::6], 1, excerpt, longest_s=1.2)
    sounds = listed(folder, "esc-10", "split!=test")
    return short, sounds + copies(sounds, 2) + copies(sounds, 10, excerpt, longest_s=3)


def rebuild(name: str, folder: Path) -> tuple[Model, Dataset]:
    """Train the model `name` on the corpora in `folder`. Also gives its training data."""
    data = measured(name, training_takes(name, folder))
    speech = None
    if DESIGNS[name].features.embedder:
        short, sounds = (measured(name, takes) for takes in speech_takes(folder, data.takes))
        speech = fit_speech(data + short, sounds)
    return fit_model(data, DESIGNS[name], speech), data
