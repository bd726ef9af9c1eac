"""The recipes of the two models that come with Kowairo. docs/model-card.md gives the reasons."""

from dataclasses import replace
from pathlib import Path

from kowairo.config import Settings
from kowairo.emotion.features import ANY_LANGUAGE, Features, Voice
from kowairo.emotion.model import Description, Fitting, Model
from kowairo.errors import KowairoError
from kowairo.training.corpora import synthetic
from kowairo.training.corpora.augmentation import copies
from kowairo.training.corpora.categories import PLACES
from kowairo.training.corpora.corpus import Corpus, Example, Selection, open_corpora
from kowairo.training.corpora.degradation import distant, excerpt, machine, resized, word
from kowairo.training.emotion.dataset import Dataset, measure
from kowairo.training.emotion.fitting import fit_model
from kowairo.training.emotion.measurement import Measurer
from kowairo.training.emotion.speech import fit_speech

DESIGNS = {
    "paper": Description(),
    "default": Description(
        features=Features(
            level_db=-26.0,
            voices={"ja": Voice("openjtalk-16k", speed=2.0), ANY_LANGUAGE: Voice("espeak")},
            embedder="whisper-small",
        ),
        fitting=Fitting(
            c=1.0,
            gamma=0.7,
            dimensions=160,
            prosody_weight=0.4,
            focus=0.1,
            networks=4,
            network_share=(0.5, 0.7),
            calibration=((1.15, 0.085), (1.1, -0.015)),
        ),
    ),
}
VOICES = ("hts-voices/mei", "hts-voices/tohoku-f01")

# Acted joy is nearly as lively as anger. At its usual place, sadness would claim every quiet voice.
_ACTED = PLACES | {"happy": (0.8, 0.65), "sad": (-0.4, -0.5)}
# Learned from CREMA-D, strangers' calm voices come out a little unpleasant and listless.
_GERMAN_ZERO = (0.08, 0.06)
# These voices are bright even when calm. Calling that zero would make a man's sound gloomy.
_SYNTHETIC_ZERO, _DEEP_ZERO = (0.0, 0.13), (0.1, 0.42)
_CALIBRATED_ZERO = (-0.075, 0.014)  # what the calibration takes to zero

_STEADY = ("Rain", "Sea waves", "Helicopter", "Fire crackling", "Chainsaw", "Clock tick")
_REPLIES = "はい いいえ うん ううん えっ あっ ええ おい ねえ だめ 待って よし ほら へえ まあ そう"


def listed(folder: Path, name: str, *where: str) -> list[Example]:
    """The takes of the corpus in the subfolder `name` that pass the filters."""
    if not (folder / name).is_dir():
        raise KowairoError(f"{folder} has no folder {name}; docs/training.md lists what it needs")
    return open_corpora([folder / name], Settings(), Selection(where)).examples


def measured(name: str, examples: list[Example], recognized: bool = False) -> Dataset:
    """`takes`, with the features of the shipped model `name`."""
    return measure(Corpus(examples), Measurer(DESIGNS[name].features, Settings(), recognized))


def training_examples(name: str, folder: Path) -> list[Example]:
    """What the estimators of the model `name` learn from, weighted."""
    crema, emodb = listed(folder, "crema-d"), listed(folder, "emodb")
    if name == "paper":
        return crema + [replace(example, weight=0.5) for example in emodb]
    texts, sounds = synthetic.sentences(folder / "ita-text"), steady_noises(folder)
    acted = [
        _placed(example, 3, 1, _GERMAN_ZERO) for example in emodb if example.clip.emotion != "bored"
    ]
    calm = [_placed(example, 0.4, 1) for example in listed(folder, "commonvoice-ja", "split!=test")]
    styles = [
        _placed(example, 0.4, 0.6, _SYNTHETIC_ZERO)
        for voice in VOICES
        for example in synthetic.readings(folder / voice, texts, 30)
    ]
    more = synthetic.readings(folder / VOICES[0], texts + _REPLIES.split() * 2, 70, ["neutral"])
    reference = [*filter(_is_reference, styles), *more]
    others = acted + calm + styles
    larger = [
        *copies(acted, 1, resized, sizes=(0.88, 1.14)),
        *copies(calm, 1, resized, sizes=(0.85, 1.2)),
        # Both voices are women's, so these stand for men.
        *copies([_placed(t, 0.4, 0.6, _DEEP_ZERO) for t in styles], 1, resized, sizes=(1.15, 1.4)),
    ]
    far = copies(crema, 2, distant, sounds=sounds)
    # The SVRs' cost and size grow with their rows, so they learn from one noisy copy of CREMA-D.
    # Noisy copies of the other corpora would blur the valence that they carry to other languages.
    extra = far[1::2] + copies(crema + others, 1) + copies(others, 2, distant, sounds=sounds)
    return [
        *crema,
        *acted,
        *calm,
        *(example for example in styles if not _is_reference(example)),
        *(replace(example, target=_CALIBRATED_ZERO, weight=3) for example in reference),
        *(replace(example, weight=0.6 * example.weight) for example in larger),
        *(replace(example, weight=0.35 * example.weight) for example in far[::2]),
        *(replace(example, weight=0.35 * example.weight, for_svrs=False) for example in extra),
    ]


def _is_reference(example: Example) -> bool:
    """The reference voice is neutral by definition."""
    return (example.clip.speaker, example.clip.emotion) == (Path(VOICES[0]).name, "neutral")


def steady_noises(folder: Path) -> tuple[Path, ...]:
    """ESC-10's training recordings that can go on behind speech."""
    sounds = listed(folder, "esc-10", "split!=test")
    return tuple(example.clip.path for example in sounds if example.clip.value("label") in _STEADY)


def _placed(
    example: Example, weight: float, reach: float, zero: tuple[float, float] = (0, 0)
) -> Example:
    """With its category's place, `reach` times as far from `zero`.

    Most of CREMA-D is negative, so happy and neutral takes count more.
    """
    emotion = example.clip.emotion or "neutral"
    valence, arousal = (reach * value + at for value, at in zip(_ACTED[emotion], zero, strict=True))
    weight *= 2.5 if emotion in ("happy", "neutral") else 1
    return replace(example, target=(valence, arousal), weight=weight)


def speech_examples(folder: Path, spoken: list[Example]) -> tuple[list[Example], list[Example]]:
    """Short speech to add to `spoken`, and what is not speech."""
    replies = [t for v in VOICES for t in synthetic.readings(folder / v, _REPLIES.split(), 16)]
    whole = [example for example in spoken if example.change is None]
    short = replies + copies(replies, 3) + copies(replies, 3, resized, sizes=(1.1, 1.6))
    short += copies(whole[::6], 1, excerpt, longest_s=1.2)
    short += copies(whole[3::12] + whole[-1000::2], 1, word)  # the last are not English
    sounds = listed(folder, "esc-10", "split!=test")
    pieces = copies(sounds, 10, excerpt, longest_s=3)
    pieces += copies(sounds, 4, resized, sizes=(0.75, 1.45))
    return short, sounds + pieces + copies(sounds, 2) + copies(sounds, 2, machine)


def rebuild(name: str, folder: Path) -> tuple[Model, Dataset]:
    """Train the model `name` on the corpora in `folder`. Also gives its training data."""
    data = measured(name, training_examples(name, folder))
    speech = None
    if DESIGNS[name].features.embedder:
        short, sounds = (
            measured(name, examples) for examples in speech_examples(folder, data.examples)
        )
        speech = fit_speech(data + short, sounds)
    return fit_model(data, DESIGNS[name], speech), data
