"""Giving each speaker of a corpus a baseline, as enrolment or tracking would."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kowairo.emotion.results import Baseline
from kowairo.errors import KowairoError
from kowairo.training.emotion.dataset import Dataset

UNSCORED = "used as a baseline, or the speaker has none"

_NOBODY = ("", "unknown")
"""The speakers that may be several people. The recorder calls every stranger unknown."""


def with_baselines(data: Dataset, count: int, seed: int = 0) -> Dataset:
    """The rows that are left when `count` neutral ones of each speaker become their baseline."""
    whole, scored = drawn_baselines(data, count, seed)
    return whole.subset(scored, UNSCORED)


def drawn_baselines(data: Dataset, count: int, seed: int = 0) -> tuple[Dataset, NDArray[np.bool_]]:
    """Every row, and which of them were given a baseline and may be scored."""
    random, speakers = np.random.default_rng(seed), data.speakers
    calm = np.array([one.calm and one.clip.speaker not in _NOBODY for one in data.examples])
    firsts: dict[object, int] = {}  # A manifest may list a recording once for each rater.
    recordings = np.array(
        [
            firsts.setdefault((one.clip.path, one.clip.channel, one.clip.span), row)
            for row, one in enumerate(data.examples)
        ]
    )
    measurements, scored = list(data.measurements), np.zeros(len(data), bool)
    for speaker in np.unique(speakers[calm]):
        own = speakers == speaker
        if len(candidates := np.unique(recordings[own & calm])) < count:
            continue
        chosen = random.choice(candidates, count, replace=False)
        baseline = Baseline(np.mean([measurements[row].embedding for row in chosen], 0), count)
        own &= ~np.isin(recordings, chosen)
        scored |= own
        for row in np.flatnonzero(own):
            measurements[row] = replace(measurements[row], baseline=baseline)
    if not scored.any():
        raise KowairoError(
            f"no speaker has {count} neutral utterances and another to score; fill in the speaker "
            "and emotion columns, or lower --baseline"
        )
    return replace(data, measurements=measurements), scored
