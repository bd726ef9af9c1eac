"""The speech that recognition is measured on: clips as recorded, and the same in noisy rooms."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from benchmarks.common import arguments, rows

from kowairo.audio.conversion import read_audio
from kowairo.audio.utterances import whole_utterance
from kowairo.config import Settings
from kowairo.interfaces import Samples, load_plugin
from kowairo.training.corpora.rooms import in_room

_NOISES = ("doing_the_dishes.wav", "exercise_bike.wav")
_SNR_DB = 15


def options(description: str | None) -> argparse.ArgumentParser:
    parser = arguments(description)
    parser.add_argument("--size", default="small", help="the size of Whisper")
    parser.add_argument("--split", default="test", help="use another to choose anything")
    return parser


def sample(corpus: Path, split: str, count: int | None) -> list[dict[str, str]]:
    """Up to `count` rows, drawn at random but the same each time."""
    table = rows(corpus, split)
    return [table[n] for n in np.random.default_rng(0).permutation(len(table))[:count]]


def recordings(table: Sequence[dict[str, str]]) -> list[Samples]:
    return [read_audio(row["path"]) for row in table]


def in_rooms(
    clips: Sequence[Samples], corpora: Path, split: str, noisy: bool = True
) -> list[Samples]:
    """Each clip in one of the split's rooms, over a noise that nothing was trained on."""
    rooms = [
        Path(row["path"]) for row in rows(corpora / "rooms", "test" if split == "test" else "train")
    ]
    noises = [corpora / "noise" / name if noisy else None for name in _NOISES]
    return [
        in_room(clip, rooms[n % len(rooms)], noises[n // len(rooms) % 2], _SNR_DB, seed=n)
        for n, clip in enumerate(clips)
    ]


def spans(clips: Sequence[Samples]) -> list[Samples]:
    """What `analyze --whole` gives the recogniser of each clip."""
    detector = load_plugin("detectors", Settings().detector)()
    return [whole_utterance(clip, detector, Settings()).samples for clip in clips]
