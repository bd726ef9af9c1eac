"""Speaker profiles on disk. They hold Gaussian means and sums over many frames, never audio."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from kowairo import paths
from kowairo.errors import KowairoError
from kowairo.files import atomic_write
from kowairo.hmm.adaptation import MOST_CATEGORIES, UNSORTED, Adapted
from kowairo.hmm.mllr import Statistics
from kowairo.hmm.model import AcousticModel, Floats

VERSION = 1
FINISHED, DRAFT = ".profile", ".draft"

_LARGEST = 96 << 20
_Unit = Annotated[float, msgspec.Meta(ge=-1, le=1)]


class Neutral(msgspec.Struct, frozen=True):
    """The mean estimate of one emotion model over the speaker's calm takes."""

    valence: _Unit
    arousal: _Unit
    takes: Annotated[int, msgspec.Meta(ge=1, le=1_000_000)]


class Summary(msgspec.Struct, frozen=True, kw_only=True):
    """What a profile says of itself."""

    version: int = VERSION
    acoustic_model: str
    """The fingerprint of the model that was adapted."""
    categories: Annotated[tuple[str, ...], msgspec.Meta(max_length=MOST_CATEGORIES + 1)] = ()
    takes: int = 0
    seconds: float = 0.0
    error_before: float | None = None
    error_after: float | None = None
    """The share of phones wrong on the held-out takes of the latest enrolment."""
    neutral: dict[str, Neutral] = {}
    """By the fingerprint of the emotion model."""
    prompts: Annotated[int, msgspec.Meta(ge=0)] = 0
    """How many of the script's prompts the speaker has been through."""
    extends: bool = False
    """Whether its latest enrolment began from an earlier profile."""


@dataclass(frozen=True)
class Profile:
    summary: Summary
    adapted: Adapted


def folder() -> Path:
    return paths.data_dir() / "profiles"


def location(name: str, suffix: str = FINISHED) -> Path:
    """The file of the speaker called `name`, whether or not it exists."""
    if not re.fullmatch(r"\w[\w. -]{0,59}", name := unicodedata.normalize("NFKC", name).strip()):
        raise KowairoError(
            f"{name[:70]!r} cannot name a speaker; use up to 60 letters, digits, spaces and .-_"
        )
    return folder() / f"{name}{suffix}"


def save(path: Path, profile: Profile) -> None:
    """Write it whole or not at all, for its owner's eyes only."""
    names = tuple(profile.adapted.statistics)
    arrays = {}
    for room, adapted in (("quiet", profile.adapted), ("noisy", profile.adapted.noisy)):
        assert adapted is not None
        means = [adapted.categories.get(name, adapted.speaker) for name in names]
        arrays[f"{room}.means"] = np.array([adapted.speaker, *means])
        arrays[f"{room}.counts"] = np.array([adapted.statistics[name].counts for name in names])
        arrays[f"{room}.sums"] = np.array([adapted.statistics[name].sums for name in names])
    summary = msgspec.json.encode(msgspec.structs.replace(profile.summary, categories=names))
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with atomic_write(path, 0o600) as file:
            file.write(safetensors.numpy.save(arrays, {"kowairo.profile": summary.decode()}))
    except OSError as error:
        raise KowairoError(f"cannot write {path}: {error.strerror}; check the folder") from error


def load(path: Path, model: AcousticModel | None = None) -> Profile:
    """Read a profile, and check that it was made from `model`."""
    try:
        if path.stat().st_size > _LARGEST:
            raise ValueError("it is too large")
        path.open("rb").close()  # safe_open would call a forbidden file missing
        with safe_open(path, "numpy") as file:
            text = (file.metadata() or {})["kowairo.profile"]
            if msgspec.json.decode(text)["version"] > VERSION:
                raise KowairoError(f"{path} is from a later release; upgrade Kowairo")
            summary = msgspec.json.decode(text, type=Summary)
            if model and summary.acoustic_model != model.fingerprint:
                raise KowairoError(
                    f"{path} was made with another acoustic model; set hmm_model to that one, "
                    "or delete the profile and enroll again"
                )
            noisy, quiet = (
                [file.get_tensor(f"{room}.{part}") for part in ("means", "counts", "sums")]
                for room in ("noisy", "quiet")
            )
        shape = model.means.shape if model else quiet[0].shape[1:]
        names = summary.categories
        return Profile(summary, _adapted(names, shape, quiet, _adapted(names, shape, noisy)))
    except FileNotFoundError as error:
        raise KowairoError(
            f"there is no profile called {path.stem!r}; see kowairo profiles, or run kowairo enroll"
        ) from error
    except OSError as error:
        raise KowairoError(f"cannot read {path}: {error.strerror}; check its owner") from error
    except (SafetensorError, msgspec.MsgspecError, KeyError, TypeError, ValueError) as error:
        raise KowairoError(
            f"{path} is damaged or not a profile; delete it with kowairo profiles and enroll again"
        ) from error


def _adapted(
    names: tuple[str, ...],
    shape: tuple[int, ...],
    arrays: list[Floats],
    noisy: Adapted | None = None,
) -> Adapted:
    means, counts, sums = arrays
    shapes = [(len(names) + 1, *shape), (len(names), *shape[:2]), (len(names), *shape)]
    if [array.shape for array in arrays] != shapes or counts.min() < 0 or np.abs(means).max() > 1e6:
        raise ValueError("its arrays do not fit")
    if not all(array.dtype == np.float32 and np.isfinite(array).all() for array in arrays):
        raise ValueError("its arrays are not numbers")
    own = dict(zip(names, means[1:], strict=True)) if len(names) > 1 else {}
    own.pop(UNSORTED, None)
    return Adapted(
        means[0], own, dict(zip(names, map(Statistics, counts, sums), strict=True)), noisy
    )
