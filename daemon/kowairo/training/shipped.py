"""The recipes of the two models that come with Kowairo. docs/model-card.md gives the reasons."""

from dataclasses import replace
from pathlib import Path

from kowairo.config import Settings
from kowairo.emotion.features import ANY_LANGUAGE, Features, Voice
from kowairo.emotion.model import Description, Fitting, Model
from kowairo.errors import KowairoError
from kowairo.training import synthetic
from kowairo.training.augmentation import copies
from kowairo.training.categories import PLACES
from kowairo.training.corpus import Corpus, Selection, Take, open_corpora
from kowairo.training.dataset import Dataset, measure
from kowairo.training.degradation import excerpt, machine, word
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
        fitting=Fitting(
            c=0.7,
            gamma=0.7,
            dimensions=128,
            prosody_weight=0.7,
            calibration=((1.2, 0.125), (1.1, -0.03)),
        ),
    ),
}
VOICE = "hts-voices/mei"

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
    styles = synthetic.readings(folder / VOICE, synthetic.sentences(folder / "ita-text"), 30)
    others = [
        *(_placed(take, take.clip.emotion, 0.5) for take in emodb if take.clip.emotion != "bored"),
        *(_placed(take, "neutral", 0.5) for take in calm),
        *(_placed(take, take.clip.emotion, 0.05) for take in styles if any(take.target or ())),
        # The reference voice must be neutral: this is the point that calibration takes to zero.
        *(replace(t, target=(-0.1, 0.0), weight=2.0) for t in styles if not any(t.target or ())),
    ]
    degraded = copies(crema, 1) + copies(others, 2)
    return crema + others + [replace(take, weight=0.35 * take.weight) for take in degraded]


def _placed(take: Take, emotion: str, weight: float) -> Take:
    """Most of CREMA-D is negative, so happy and neutral takes count thrice.

    Sad ones lie half-way to their place, or every quiet voice would be taken for a sad one.
    """
    valence, arousal = (value * (0.5 if emotion == "sad" else 1) for value in PLACES[emotion])
    weight *= 3 if emotion in ("happy", "neutral") else 1
    return replace(take, target=(valence, arousal), weight=weight)


def speech_takes(folder: Path, spoken: list[Take]) -> tuple[list[Take], list[Take]]:
    """Short speech to add to `spoken`, and what is not speech."""
    replies = synthetic.readings(folder / VOICE, _REPLIES.split(), 16)
    whole = [take for take in spoken if take.change is None]
    short = replies + copies(replies, 3) + copies(whole[::6], 1, excerpt, longest_s=1.2)
    short += copies(whole[3::12] + whole[-1000::2], 1, word)  # the last are not English
    sounds = listed(folder, "esc-10", "split!=test")
    pieces = copies(sounds, 10, excerpt, longest_s=3)
    return short, sounds + pieces + copies(sounds, 2) + copies(sounds, 2, machine)


def rebuild(name: str, folder: Path) -> tuple[Model, Dataset]:
    """Train the model `name` on the corpora in `folder`. Also gives its training data."""
    data = measured(name, training_takes(name, folder))
    speech = None
    if DESIGNS[name].features.embedder:
        short, sounds = (measured(name, takes) for takes in speech_takes(folder, data.takes))
        speech = fit_speech(data + short, sounds)
    return fit_model(data, DESIGNS[name], speech), data
