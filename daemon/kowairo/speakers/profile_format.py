"""What a speaker's profile holds, and its form as a safetensors file.

It holds means and sums over many frames, never audio. Format 1 had the HMMs and the neutral
point. Format 2 makes the HMMs optional, and adds voice prints, calm baselines and a checksum.
"""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
import safetensors.numpy
from safetensors import safe_open

from kowairo.emotion.results import Baseline
from kowairo.errors import KowairoError
from kowairo.interfaces import Samples
from kowairo.speakers.prints import VoicePrint

VERSION = 2

_SUMMARY, _CHECKSUM = "kowairo.profile", "kowairo.checksum"
_PRINT, _BASELINE = "print", "baseline"
_Unit = Annotated[float, msgspec.Meta(ge=-1, le=1)]


class Neutral(msgspec.Struct, frozen=True):
    """The mean estimate of one emotion model over the speaker's calm recordings."""

    valence: _Unit
    arousal: _Unit
    recordings: Annotated[int, msgspec.Meta(ge=1, le=1_000_000)] = msgspec.field(name="takes")


class Summary(msgspec.Struct, frozen=True, kw_only=True):
    """What a profile says of itself."""

    version: int = VERSION
    acoustic_model: str = ""
    """The fingerprint of the model that was adapted. It is empty if the profile has no HMMs."""
    categories: tuple[str, ...] = ()
    """The categories of the HMMs, in the order of their arrays."""
    recordings: int = msgspec.field(default=0, name="takes")
    seconds: float = 0.0
    error_before: float | None = None
    error_after: float | None = None
    """The share of phones wrong on the held-out recordings of the latest adaptation."""
    neutral: dict[str, Neutral] = {}
    """The neutral points, by the fingerprint of the emotion model that gave each."""
    prompts: Annotated[int, msgspec.Meta(ge=0)] = 0
    """How many of the script's prompts the speaker has been through."""
    extends: bool = False
    """Whether its latest enrolment began from an earlier profile."""


@dataclass(frozen=True)
class Profile:
    summary: Summary = field(default_factory=Summary)
    hmms: Mapping[str, Samples] = field(default_factory=dict)
    """The arrays of the adapted HMMs, which `profile_hmms` reads and writes."""
    prints: Mapping[str, Mapping[str, VoicePrint]] = field(default_factory=dict)
    """The voice prints, by the voice printer's name and then by the style of speech."""
    baselines: Mapping[str, Baseline] = field(default_factory=dict)
    """The mean embedding of the calm recordings, by the embedder's name."""


def encode(profile: Profile) -> bytes:
    """The file's contents. A print ends with its weight and noise, a baseline with its count."""
    arrays = dict(profile.hmms)
    for printer, styles in profile.prints.items():
        for style, one in styles.items():
            quality = np.array([one.weight, one.noise], np.float32)
            arrays[f"{_PRINT}\t{printer}\t{style}"] = np.append(one.vector, quality)
    for embedder, calm in profile.baselines.items():
        assert calm.embedding is not None
        arrays[f"{_BASELINE}\t{embedder}"] = np.append(calm.embedding, np.float32(calm.utterances))
    summary = msgspec.structs.replace(profile.summary, version=VERSION)
    text = msgspec.json.encode(summary).decode()
    return safetensors.numpy.save(arrays, {_SUMMARY: text, _CHECKSUM: _checksum(text, arrays)})


def decode(path: Path) -> Profile:
    """Read a file of either format. Damage raises ValueError or an error of the parsers."""
    with safe_open(path, "numpy") as file:
        metadata = file.metadata() or {}
        text = metadata[_SUMMARY]
        version = msgspec.json.decode(text)["version"]
        if version > VERSION:
            raise KowairoError(f"{path} is from a later release; upgrade Kowairo")
        arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    if (version > 1 or _CHECKSUM in metadata) and metadata[_CHECKSUM] != _checksum(text, arrays):
        raise ValueError("its checksum is wrong")
    if not all(array.dtype == np.float32 and np.isfinite(array).all() for array in arrays.values()):
        raise ValueError("its arrays are not numbers")
    hmms, baselines = {}, {}
    prints: dict[str, dict[str, VoicePrint]] = {}
    for name, array in sorted(arrays.items()):
        kind, *keys = name.split("\t", 2)
        if kind == _PRINT:
            prints.setdefault(keys[0], {})[keys[1]] = VoicePrint(array[:-2], *array[-2:].tolist())
        elif kind == _BASELINE:
            baselines[keys[0]] = Baseline(array[:-1], int(array[-1]))
        else:
            hmms[name] = array
    return Profile(msgspec.json.decode(text, type=Summary), hmms, prints, baselines)


def _checksum(summary: str, arrays: Mapping[str, Samples]) -> str:
    """A CRC-32 of everything that is read. It detects damage, and is no signature."""
    value = zlib.crc32(summary.encode())
    for name, array in sorted(arrays.items()):
        value = zlib.crc32(f"{name}{array.shape}".encode(), value)
        value = zlib.crc32(np.ascontiguousarray(array).data, value)
    return f"{value:08x}"
