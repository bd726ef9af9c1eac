"""What an estimator is fed: a description for the model file, and the arithmetic."""

from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from kowairo.audio.levels import level_db
from kowairo.interfaces import Samples
from kowairo.prosody.groups import GROUPS, PAPER_BEST, Method

VERSION = 1
"""Of the contours, functionals and pooling. Any change to their values needs a new number."""
PROSODY_SIZE = 384
"""The prosodic values, which come before the embedding in an estimator's input."""
ANY_LANGUAGE = "*"

_RUN = 8  # frames: 160 ms of Whisper's


class Voice(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How the reference is rendered."""

    synthesizer: str
    name: str | None = None
    """The synthesiser's own name for a voice, or its file; None for its usual voice."""
    speed: Annotated[float, Meta(ge=0.5, le=4)] = 1.0


class Features(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Everything that decides an estimator's input. The defaults are the paper's."""

    version: int = VERSION
    level_db: Annotated[float, Meta(ge=-60, le=0)] | None = None
    """The RMS level that speech and reference are scaled to; None leaves them as they are."""
    voices: dict[str, Voice] = msgspec.field(
        default_factory=lambda: {"ja": Voice("openjtalk"), ANY_LANGUAGE: Voice("espeak")}
    )
    """By language."""
    combination: dict[str, Method] = msgspec.field(default_factory=lambda: dict(PAPER_BEST))
    embedder: str | None = None

    def __post_init__(self) -> None:
        for group in self.combination.keys() - GROUPS.keys():
            raise ValueError(f"there is no feature group {group!r}")


def scaled(samples: Samples, level: float | None) -> Samples:
    """`samples` at an RMS level in dB and with no constant offset, unless `level` is None."""
    if level is None or not len(samples):
        return samples
    samples = samples - samples.mean()
    return samples * np.float32(10 ** ((level - level_db(samples)) / 20))


def moments(frames: Samples) -> Samples:
    """An embedder's frames, averaged in runs of about _RUN. Finer steps tell no more."""
    edges = np.linspace(0, len(frames), max(1, round(len(frames) / _RUN)) + 1).astype(int)
    means = np.add.reduceat(frames, edges[:-1]) / np.diff(edges)[:, None]
    return np.clip(means, -6e4, 6e4).astype(np.float16)
