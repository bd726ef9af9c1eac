"""A profile's arrays as adapted HMMs, and back. Importing this loads Numba."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from kowairo.errors import KowairoError
from kowairo.hmm.adaptation import MOST_CATEGORIES, UNSORTED, Adapted
from kowairo.hmm.mllr import Statistics
from kowairo.hmm.model import AcousticModel, Floats
from kowairo.speakers.profile_format import Profile
from kowairo.speakers.profiles import damaged

_LARGEST_MEAN = 1e6


def with_hmms(profile: Profile, model: AcousticModel, adapted: Adapted) -> Profile:
    """`profile` with these HMMs, which were adapted from `model`, in place of its own."""
    names = tuple(adapted.statistics)
    arrays = {}
    for room, own in (("quiet", adapted), ("noisy", adapted.noisy)):
        assert own is not None
        means = [own.categories.get(name, own.speaker) for name in names]
        arrays[f"{room}.means"] = np.array([own.speaker, *means])
        arrays[f"{room}.counts"] = np.array([own.statistics[name].counts for name in names])
        arrays[f"{room}.sums"] = np.array([own.statistics[name].sums for name in names])
    summary = msgspec.structs.replace(
        profile.summary, acoustic_model=model.fingerprint, categories=names
    )
    return replace(profile, summary=summary, hmms=arrays)


def hmms_of(profile: Profile, model: AcousticModel, path: Path) -> Adapted:
    """The HMMs of the profile from the file `path`. If it has none, they are those of `model`."""
    if not profile.summary.acoustic_model:
        return Adapted(model.means)
    if profile.summary.acoustic_model != model.fingerprint:
        raise KowairoError(
            f"{path} was made with another acoustic model; set hmm_model to that one, "
            "or delete the profile and enroll again"
        )
    names, shape = profile.summary.categories, model.means.shape
    try:
        noisy = _room(profile.hmms, "noisy", names, shape)
        return replace(_room(profile.hmms, "quiet", names, shape), noisy=noisy)
    except (KeyError, ValueError) as error:
        raise damaged(path) from error


def _room(
    arrays: Mapping[str, Floats], room: str, names: tuple[str, ...], shape: tuple[int, ...]
) -> Adapted:
    means, counts, sums = (arrays[f"{room}.{part}"] for part in ("means", "counts", "sums"))
    shapes = [(len(names) + 1, *shape), (len(names), *shape[:2]), (len(names), *shape)]
    if [means.shape, counts.shape, sums.shape] != shapes or len(names) > MOST_CATEGORIES + 1:
        raise ValueError("its arrays do not fit")
    if counts.min() < 0 or np.abs(means).max() > _LARGEST_MEAN:
        raise ValueError("its arrays are out of range")
    own = dict(zip(names, means[1:], strict=True)) if len(names) > 1 else {}
    own.pop(UNSORTED, None)
    return Adapted(means[0], own, dict(zip(names, map(Statistics, counts, sums), strict=True)))
