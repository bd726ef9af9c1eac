"""The speech that the voice printer learns from: many people, each heard in many ways."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import NDArray

from kowairo.audio.conversion import read_audio
from kowairo.audio.segmenter import LEAD, TAIL
from kowairo.config import Settings
from kowairo.interfaces import FRAME, RATE, Samples
from kowairo.training.corpora.corpus import Example, Selection, open_corpora
from kowairo.training.corpora.degradation import coloured, cropped, noise
from kowairo.training.corpora.manifest import outside_test_split
from kowairo.training.corpora.rooms import (
    in_room,
    recording,
    training_rooms,
    with_direct_sound,
    with_noise,
)

TRAINING = {
    "crema-d": ["fold!=0,1"],
    "emodb": [],
    "banglaser": ["split!=test"],
    "commonvoice-world": ["split!=test"],
    "speechocean": ["split!=test"],
    "speech-commands": ["split!=test"],
}
"""Each corpus, with the filters that leave its test speakers out."""
CALIBRATION = {"crema-d": ["fold=1", "emotion=neutral"]}
"""Calm speech on one microphone, by people who are neither trained nor tested on."""

_NOISES = ("boiler.opus", "running_tap.opus", "washing_machine.opus")
_UNSEEN_NOISE = "exercise_bike.wav"
_LONGEST, _LONGEST_IN_DIN = 6 * RATE, 3 * RATE
_ROOM_SIZES = (0.6, 1.5)
_WORD_S = (0.4, 1.2)
_WORD_WEIGHT = 0.3  # Words vary so much that they would drown what sentences show.
_DIN_SHARE = 3  # One clip in this many is also heard in a din.


def examples(folder: Path, corpora: Mapping[str, Sequence[str]]) -> list[Example]:
    """The clips of these corpora in `folder` that pass their filters."""
    return [
        example
        for name, where in corpora.items()
        for example in open_corpora([folder / name], Settings(), Selection(where)).examples
    ]


def groups(examples: Sequence[Example]) -> NDArray[np.str_]:
    """Each example's corpus and language."""
    return np.array([f"{one.corpus}/{one.clip.language}" for one in examples])


def unseen_scenes(folder: Path) -> list[Callable[[Samples, int], Samples]]:
    """Many rooms and then one, each with a noise that nothing has learned to ignore."""
    rooms, sound = Surroundings(folder).rooms, folder / "noise" / _UNSEEN_NOISE
    return [
        lambda samples, number: in_room(samples, rooms[number % len(rooms)], sound, seed=number),
        lambda samples, number: in_room(samples, rooms[0], sound, seed=number),
    ]


class Surroundings:
    """The recorded rooms and noises in `folder` that are not kept for tests."""

    def __init__(self, folder: Path) -> None:
        self.rooms = training_rooms(folder)
        self._noises = [folder / "noise" / name for name in _NOISES]
        self._sounds = [sound.path for sound in outside_test_split(folder / "esc-10")]

    def sounds(self) -> list[Samples]:
        """Up to a minute of each recorded noise."""
        return [read_audio(path)[: 60 * RATE] for path in self._noises + self._sounds]

    def room(self, random: np.random.Generator) -> Samples:
        """The response of a new room: a recorded one at another size, from near or far."""
        size = random.uniform(*_ROOM_SIZES)
        response = soxr.resample(recording(_chosen(self.rooms, random)), RATE, size * RATE)
        return with_direct_sound(response, random.uniform(-3, 12))

    def versions(self, samples: Samples, name: str) -> list[tuple[Samples, float]]:
        """A clip as it is and changed, each with its weight. Its file's `name` is the seed."""
        seed, samples = zlib.crc32(name.encode()), samples[:_LONGEST]
        din = [] if seed % _DIN_SHARE else [(self._in_din(samples, seed), 1.0)]
        return [(samples, 1.0), self._changed(samples, seed), *din]

    def _changed(self, samples: Samples, seed: int) -> tuple[Samples, float]:
        """A clip in another room, microphone and noise, or as short as a word, or both."""
        random, changed = np.random.default_rng(seed), samples
        kind = random.choice(["far", "short", "both"], p=[0.45, 0.35, 0.2])
        if kind != "far":
            changed = np.pad(cropped(changed, seed, _WORD_S), (LEAD * FRAME, TAIL * FRAME))
        if kind != "short":
            room = _chosen(self.rooms, random) if random.random() < 0.8 else None
            sound = _chosen(self._noises, random) if random.random() < 0.4 else None
            snr_db, direct_db = random.uniform(8, 25), random.uniform(-3, 12)
            changed = in_room(changed, room, sound, snr_db, direct_db, seed)
            changed = coloured(changed, random, spread_db=3, tilt_db=random.normal(0, 1))
        quietest = 12 if kind != "short" else 25
        changed = with_noise(changed, noise(len(changed), random), random.uniform(quietest, 60))
        return changed.astype(np.float32), 1.0 if kind == "far" else _WORD_WEIGHT

    def _in_din(self, samples: Samples, seed: int) -> Samples:
        """A clip from across a room, in loud noise of two kinds."""
        random = np.random.default_rng([seed, 1])
        room, sound = (
            _chosen(self.rooms, random),
            _chosen(self._sounds + 20 * self._noises, random),
        )
        snr_db, direct_db = random.uniform(8, 25), random.uniform(-3, 8)
        changed = in_room(samples[:_LONGEST_IN_DIN], room, sound, snr_db, direct_db, seed)
        changed = with_noise(changed, noise(len(changed), random), random.uniform(6, 22))
        return coloured(changed, random, spread_db=2, tilt_db=random.normal(0, 1))


def _chosen(files: Sequence[Path], random: np.random.Generator) -> Path:
    return files[int(random.integers(len(files)))]
