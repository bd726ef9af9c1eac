"""What the parts of this benchmark share: test material, and lines of figures."""

from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kowairo.emotion.labels import BASIC
from kowairo.emotion.model import Estimates, Model
from kowairo.training.corpora.corpus import Example
from kowairo.training.corpora.rooms import in_room
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.emotion.material import listed
from kowairo.training.evaluation.baselines import with_baselines
from kowairo.training.evaluation.label_metrics import label_summary, merged
from kowairo.training.evaluation.predictions import gathered, predict

TEST_NOISES = ("doing_the_dishes.wav", "exercise_bike.wav")
SNR_DB, DIRECT_DB = 15, 3
ADULT_AGE = 16
BASELINE_DRAWS = 3


def in_test_rooms(corpora: Path, examples: list[Example]) -> list[Example]:
    """The examples in rooms and noises that no training has heard."""
    rooms = [room.clip.path for room in listed(corpora, "rooms", "split=test")]
    places = cycle([(room, corpora / "noise" / name) for name in TEST_NOISES for room in rooms])
    change = partial(in_room, snr_db=SNR_DB, direct_db=DIRECT_DB)
    return [
        replace(example, change=partial(change, room=room, noise=noise, seed=seed))
        for seed, (example, (room, noise)) in enumerate(zip(examples, places, strict=False))
    ]


Scored = tuple[Estimates, NDArray[np.str_]]
"""Some estimates, and the categories that they should have found."""


def show_calm(title: str, model: Model, data: Dataset) -> Scored:
    """How calm speech is labelled, with the children apart."""
    found, emotions = predict(model, data), data.column("emotion")
    child = np.array([0 < float(age or 0) < ADULT_AGE for age in data.column("age")])
    for name, rows in ((title, np.ones(len(data), bool)), (f"{title}, children", child)):
        if rows.any():
            labels = found.labels[rows]
            angry, neutral = (merged(labels) == "angry").mean(), (labels == "neutral").mean()
            valence, arousal = found.points[rows].mean(0)
            print(
                f"{name:42} n={rows.sum():4} angry {angry:5.1%} neutral {neutral:5.1%} "
                f"at {valence:+.2f} {arousal:+.2f}{_honesty(found, emotions, rows)}"
            )
    return found, emotions


def show_recall(title: str, model: Model, data: Dataset) -> dict[int, Scored]:
    """The recall of the basic categories without a baseline, and with one and three utterances."""
    data, results = data.subset(np.isin(data.column("emotion"), BASIC)), {}
    for count in (0, 1, 3):
        draws = [with_baselines(data, count, seed) for seed in range(BASELINE_DRAWS) if count]
        scored = sum(draws[1:], draws[0]) if draws else data
        found, emotions = results[count] = predict(model, scored), scored.column("emotion")
        recall = label_summary(found, emotions)["recall"]
        each = " ".join(f"{name} {value:.2f}" for name, value in recall.items())
        print(
            f"{f'{title}, baseline of {count}':42} n={len(scored) // max(1, len(draws)):4} "
            f"recall {np.mean(list(recall.values())):.3f} ({each}){_honesty(found, emotions)}"
        )
    return results


def show_together(title: str, parts: list[Scored]) -> None:
    """How honest the confidence is on several corpora as one."""
    found, emotions = zip(*parts, strict=True)
    together = np.concatenate(emotions)
    everything = gathered(found, [np.arange(len(together))])
    print(f"{title:42} n={len(together):4}{_honesty(everything, together)}")


def _honesty(found: Estimates, emotions: NDArray[np.str_], rows: object = slice(None)) -> str:
    some = Estimates(*(column[rows] for column in vars(found).values()))
    summary = label_summary(some, emotions[rows])
    thirds = " ".join(f"{share:.2f}" for share in summary["wrong_by_confidence"])
    return f" ECE {summary.get('calibration_error', np.nan):.3f}, wrong by confidence {thirds}"
