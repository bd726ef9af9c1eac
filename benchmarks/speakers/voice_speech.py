"""The speakers of the voice benchmarks. None of the "test" ones had a say in any choice."""

import argparse
import random
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from benchmarks import common

from kowairo.audio.conversion import read_audio
from kowairo.audio.segmenter import LEAD, TAIL
from kowairo.audio.utterances import Utterance, whole_utterance
from kowairo.config import Settings
from kowairo.interfaces import FRAME, RATE, Samples, load_plugin
from kowairo.training.corpora.rooms import in_room

CORPORA = {"Common Voice": "commonvoice-ja", "CREMA-D": "crema-d", "nEMO": "nemo"}
CALM = "neutral"

_CREMA_FOLDS = {"test": "0", "dev": "1"}
_MOST_CALM, _MOST_PER_EMOTION = 16, 5
_WORD_S = 0.8


@dataclass(frozen=True)
class Said:
    """One clip, cut as the daemon would."""

    speaker: str
    emotion: str
    path: str
    text: str
    language: str
    utterance: Utterance

    @property
    def speech(self) -> Samples:
        """Its samples without the lead and the tail, at a fixed level."""
        one = self.utterance
        lead = min(LEAD * FRAME, round(one.start * RATE))
        speech = one.samples[lead : lead + round((one.end - one.start) * RATE)]
        return speech * np.float32(10 ** ((-26 - one.level_db) / 20))


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--split", choices=["test", "dev"], default="test")
    return parser


@cache
def clips(data: Path, corpus: str, split: str) -> list[Said]:
    """A fixed sample of each speaker's calm and emotional clips."""
    groups = defaultdict(list)
    for row in common.rows(data / "corpora" / corpus):
        if row.get("split") == split or row.get("fold") == _CREMA_FOLDS[split]:
            groups[row["speaker"], row.get("emotion", CALM)].append(row)
    detector, found = load_plugin("detectors", "silero")(), []
    for (speaker, emotion), rows in sorted(groups.items()):
        random.Random(0).shuffle(rows)
        for row in rows[: _MOST_CALM if emotion == CALM else _MOST_PER_EMOTION]:
            utterance = whole_utterance(read_audio(row["path"]), detector, Settings())
            if not utterance.rejection:
                found.append(
                    Said(speaker, emotion, row["path"], row["text"], row["language"], utterance)
                )
    return found


def calm(said: list[Said]) -> list[Said]:
    return [one for one in said if one.emotion == CALM]


def words(said: list[Said]) -> list[Said]:
    """The first 0.8 s of each clip's speech, with the usual silence around it."""
    pieces = (
        np.pad(one.speech[: int(_WORD_S * RATE)], (LEAD * FRAME, TAIL * FRAME)) for one in said
    )
    heard = (piece + common.hush(len(piece) / RATE) for piece in pieces)
    return [_with(one, samples, pauses=()) for one, samples in zip(said, heard, strict=True)]


def in_rooms(said: list[Said], data: Path, split: str, most: int | None = None) -> list[Said]:
    """Each clip in one of the `most` first recorded rooms, with household noise 15 dB below it."""
    rooms = common.rows(data / "corpora/rooms", "test" if split == "test" else "train")[:most]
    noise = (
        data
        / "corpora/noise"
        / ("doing_the_dishes.wav" if split == "test" else "exercise_bike.wav")
    )
    return [
        _with(
            one, in_room(one.utterance.samples, Path(rooms[n % len(rooms)]["path"]), noise, seed=n)
        )
        for n, one in enumerate(said)
    ]


def _with(said: Said, samples: Samples, **changes: object) -> Said:
    return replace(said, utterance=replace(said.utterance, samples=samples, **changes))
