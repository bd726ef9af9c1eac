"""The speech that the voice printer's head learns from: many people, each heard in many ways."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kowairo.audio.segmenter import LEAD, TAIL
from kowairo.config import Settings
from kowairo.interfaces import FRAME, RATE, Samples
from kowairo.training.corpora.corpus import Example, Selection, open_corpora
from kowairo.training.corpora.degradation import coloured, cropped, noise
from kowairo.training.corpora.rooms import in_room, with_noise
from kowairo.training.corpora.manifest import read_manifest

CORPORA = {
    "crema-d": ["fold!=0"],
    "emodb": [],
    "banglaser": ["split!=test"],
    "commonvoice-world": ["split!=test"],
    "speechocean": ["split!=test"],
    "speech-commands": ["split!=test"],
}
"""Each corpus, with the filters that leave its test speakers out."""

_NOISES = ("boiler.opus", "running_tap.opus", "washing_machine.opus")
_LONGEST = 6 * RATE
_WORD_S = (0.4, 1.2)


def examples(folder: Path) -> list[Example]:
    """The training clips of the corpora in `folder`."""
    return [
        example
        for name, where in CORPORA.items()
        for example in open_corpora([folder / name], Settings(), Selection(where)).examples
    ]


class Surroundings:
    """The recorded rooms and noises in `folder` that are not kept for tests."""

    def __init__(self, folder: Path) -> None:
        rooms = read_manifest(folder / "rooms/manifest.tsv")
        self._rooms = [room.path for room in rooms if room.value("split") != "test"]
        self._noises = [folder / "noise" / name for name in _NOISES]

    def versions(self, samples: Samples, name: str) -> tuple[Samples, Samples]:
        """A clip as it is, and changed in a way that its file's `name` decides.

        The change is another room, microphone and noise, or a piece as short as a word, or both.
        """
        random = np.random.default_rng(seed := zlib.crc32(name.encode()))
        samples = changed = samples[:_LONGEST]
        kind = random.choice(["far", "short", "both"], p=[0.45, 0.35, 0.2])
        if kind != "far":
            changed = np.pad(cropped(changed, seed, _WORD_S), (LEAD * FRAME, TAIL * FRAME))
        if kind != "short":
            room = _chosen(self._rooms, random) if random.random() < 0.8 else None
            sound = _chosen(self._noises, random) if random.random() < 0.4 else None
            snr_db, direct_db = random.uniform(8, 25), random.uniform(-3, 12)
            changed = in_room(changed, room, sound, snr_db, direct_db, seed)
            changed = coloured(changed, random, spread_db=3, tilt_db=random.normal(0, 1))
        quietest = 12 if kind != "short" else 25
        changed = with_noise(changed, noise(len(changed), random), random.uniform(quietest, 60))
        return samples, changed.astype(np.float32)


def _chosen(files: Sequence[Path], random: np.random.Generator) -> Path:
    return files[int(random.integers(len(files)))]
