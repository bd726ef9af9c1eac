"""The recordings that may be trained on."""

from pathlib import Path

import numpy as np

from kowairo.training.corpora.manifest import Clip, outside_test_split


def training_clips(
    corpora: Path, name: str, languages: str, count: int | None = None, without: str = "test"
) -> list[Clip]:
    """Up to `count` clips of a corpus in the given languages, never from `test` or `without`."""
    clips = [
        clip
        for clip in outside_test_split(corpora / name)
        if clip.value("split") != without and clip.language in languages.split()
    ]
    return [clips[index] for index in np.random.default_rng(0).permutation(len(clips))[:count]]
