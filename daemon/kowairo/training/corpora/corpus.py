"""Opening a corpus in any layout, and choosing its utterances and targets."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import Samples
from kowairo.language.scripts import written_language
from kowairo.tables import column_name, number
from kowairo.training.corpora import layouts
from kowairo.training.corpora.categories import PLACES, category
from kowairo.training.corpora.manifest import (
    NAMED,
    Clip,
    language_code,
    plain,
    read_manifest,
    sex_code,
)

PLANE = ("valence", "arousal")
Scale = tuple[float, float]
UNIT: Scale = (-1.0, 1.0)
MANIFESTS = ("manifest.tsv", "manifest.csv")
"""The names under which a corpus's folder may hold its manifest."""


@dataclass(frozen=True)
class Example:
    """A clip as training hears it."""

    clip: Clip
    corpus: str
    target: tuple[float, ...] | None = None
    """From -1 to 1 on each axis; None if the corpus gives none."""
    vad: bool = True
    change: Callable[[Samples], Samples] | None = None
    """Applied to the recording first. It is part of the cache key, so it must pickle."""
    weight: float = 1.0
    for_svrs: bool = True
    """False if only the networks learn from it."""
    session: int = 0
    """A speaker's examples with the same number were heard through the same channel."""

    @property
    def calm(self) -> bool:
        """Whether it may serve as its speaker's baseline."""
        return self.clip.emotion == "neutral"

    @property
    def languages(self) -> tuple[str, ...]:
        """Those that it may be in. A clip that names none has the setting, such as ja,en."""
        return Settings(language=self.clip.language).languages

    def language_of(self, text: str) -> str:
        """The one of `languages` in which its given or recognised `text` is written."""
        return written_language(text, self.languages)


def speaker_names(examples: Sequence[Example]) -> NDArray[np.str_]:
    """Each example's speaker, told apart by corpus where there are several."""
    several = len({example.corpus for example in examples}) > 1
    return np.array(
        [f"{example.corpus}/" * several + example.clip.speaker for example in examples], str
    )


@dataclass(frozen=True)
class Selection:
    """What to take from corpora."""

    where: Sequence[str] = ()
    """Filters such as sex=F, speaker=a,b or split!=test. A clip must pass all."""
    axes: Sequence[str] = PLANE
    scale: Scale | None = None
    """The range of a manifest's ratings, and of the figures. A native layout has its own."""
    vad: bool | None = None
    """None for the layout's own way: UUDB's utterances are already cut."""
    unlabelled: str = ""
    """The category of the clips that have neither a category nor a rating."""

    @classmethod
    def parse(
        cls,
        where: Sequence[str],
        targets: str | None,
        scale: Scale | None,
        vad: bool | None,
        unlabelled: str | None = None,
    ) -> "Selection":
        """From options. `targets` is columns between commas, where pleasantness is valence."""
        if scale and not 0 < scale[1] - scale[0] < 1e9:
            raise KowairoError("--scale is the lowest rating and then the highest, such as 1 7")
        names = [column_name(name) for name in (targets or "").split(",") if name.strip()]
        axes = dict.fromkeys("valence" if name == "pleasantness" else name for name in names)
        assumed = category((unlabelled or "").strip().lower())
        if assumed and assumed not in PLACES:
            raise KowairoError(f"--unlabelled takes a category; choose from {', '.join(PLACES)}")
        return cls(where, tuple(axes) or PLANE, scale, vad, assumed)


@dataclass
class Corpus:
    examples: list[Example] = field(default_factory=list)
    scale: Scale = UNIT
    """The range that figures are reported in."""
    skipped: Counter[str] = field(default_factory=Counter)
    """How many utterances were left out, by reason."""

    def labelled(self, axes: Sequence[str] = PLANE) -> "Corpus":
        """Only the examples that have a target."""
        examples = [example for example in self.examples if example.target is not None]
        if not examples:
            raise KowairoError(
                f"no utterance has a value for {' and '.join(axes)}; add such columns, or an "
                f"emotion column with {', '.join(PLACES)}"
            )
        lacking = Counter({"no rating or known category": len(self.examples) - len(examples)})
        return Corpus(examples, self.scale, self.skipped + lacking)


def open_corpora(paths: Sequence[Path], settings: Settings, selection: Selection) -> Corpus:
    """The chosen utterances of manifests and corpus folders. Their audio is not opened."""
    corpus, scales = Corpus(), set()
    distinct = {os.path.realpath(path): path for path in map(_manifest_of, paths)}
    listed = {path: _read(path, settings.encoding) for path in distinct.values()}
    everything = [clip for clips, _ in listed.values() for clip in clips]
    filters = [_filter(text, everything) for text in selection.where]
    for name, (clips, own_scale) in zip(_names(list(listed)), listed.values(), strict=True):
        scale = own_scale or selection.scale or UNIT
        vad = clips[0].span is None if selection.vad is None else selection.vad
        scales.add(scale)
        for clip in clips:
            if not all(passes(clip) for passes in filters):
                corpus.skipped["filtered out"] += 1
                continue
            language = clip.language or settings.language
            rated = clip.valence is not None or clip.arousal is not None
            emotion = category(clip.emotion) or ("" if rated else selection.unlabelled)
            clip = replace(clip, language=language, emotion=emotion)
            corpus.examples.append(Example(clip, name, _target(clip, selection.axes, scale), vad))
    if not corpus.examples:
        raise KowairoError(f"no utterance passes {' and '.join(selection.where)}; check the values")
    corpus.scale = selection.scale or (scales.pop() if len(scales) == 1 else UNIT)
    return corpus


def _names(paths: Sequence[Path]) -> list[str]:
    """Each corpus's folder name, or its whole path if two folders have the same name."""
    folders = [(path.parent if path.is_file() else path).resolve() for path in paths]
    counts = Counter(folder.name for folder in set(folders))
    return [folder.name if counts[folder.name] == 1 else str(folder) for folder in folders]


def _manifest_of(path: Path) -> Path:
    """The manifest in a folder that has one, or else `path`."""
    return next((path / name for name in MANIFESTS if (path / name).is_file()), path)


def _read(path: Path, encoding: str) -> tuple[list[Clip], Scale | None]:
    """The clips, and the range of their ratings if the layout fixes it."""
    if not path.is_dir():
        return read_manifest(path, encoding), None
    if (path / "AudioWAV").is_dir():
        clips = list(layouts.crema_d(path, encoding))
    elif (path / "transcription.csv").is_file():
        clips = list(layouts.jvnv(path, encoding))
    else:
        sessions = path / "Sessions" if (path / "Sessions").is_dir() else path
        clips = list(layouts.uudb(sessions, encoding))
    if not clips:
        raise KowairoError(
            f"found no corpus in {path}; name a manifest, or the top folder of UUDB, JVNV or "
            "CREMA-D (see docs/training.md)"
        )
    return clips, layouts.UUDB_SCALE if clips[0].span else UNIT


def _filter(text: str, clips: Sequence[Clip]) -> Callable[[Clip], bool]:
    typed, equals, values = text.partition("=")
    if not equals:
        raise KowairoError(f"cannot read the filter {text!r}; write sex=F or split!=test")
    column = column_name(typed.removesuffix("!"))
    columns = {*NAMED, *(name for clip in clips for name in clip.columns)}
    if column not in columns:
        raise KowairoError(f"there is no column {column!r}; choose from {sorted(columns)}")
    spelling = {"sex": sex_code, "emotion": category, "language": language_code}.get(column, str)

    def meaning(value: str) -> object:
        if column in PLANE:
            return number(value, f"the filter {text!r}")
        return spelling(plain(value).lower()).lower()

    # A comma may be part of a text, but between ratings it always separates them.
    wanted = set(map(meaning, values.split(",") + ([] if column in PLANE else [values])))
    return lambda clip: (meaning(clip.value(column)) in wanted) != typed.endswith("!")


def _target(clip: Clip, axes: Sequence[str], scale: Scale) -> tuple[float, ...] | None:
    """The ratings; or, where the clip has neither valence nor arousal, its category's place."""
    places = {}
    if clip.valence is None and clip.arousal is None:
        places = dict(zip(PLANE, PLACES.get(clip.emotion, ()), strict=False))
    low, high = scale
    target = []
    for axis in axes:
        if axis in places:
            target.append(places[axis])
        elif (rating := number(clip.value(axis), f"{clip.path}, {axis}")) is None:
            return None
        elif low <= rating <= high:
            target.append(2 * (rating - low) / (high - low) - 1)
        else:
            raise KowairoError(
                f"{clip.path} has {axis} {rating:g}, outside {low:g} to {high:g}; "
                "give the ratings' range, such as --scale 1 7"
            )
    return tuple(target)
