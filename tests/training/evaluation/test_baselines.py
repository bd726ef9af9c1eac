from pathlib import Path

import numpy as np

from kowairo.training.corpora.corpus import Example
from kowairo.training.corpora.manifest import Clip
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.evaluation.baselines import with_baselines
from kowairo.training.measurement import Measurement


def corpus(*rows):
    """Each row is a path, a speaker and a category."""
    clips = [Clip(Path(path), speaker, emotion=emotion) for path, speaker, emotion in rows]
    measured = Measurement(*[np.zeros(2)] * 3, 1.0, 1.0, "", False, True)
    return Dataset([Example(clip, "mine") for clip in clips], [measured] * len(clips))


def test_voices_that_the_recorder_could_not_name_share_no_baseline():
    names = ("ann", "unknown", "")
    data = corpus(*((name + kind, name, kind) for name in names for kind in ("neutral", "sad")))
    assert with_baselines(data, 1).speakers.tolist() == ["ann"]


def test_a_recording_with_a_row_for_each_rater_is_not_scored_against_itself():
    rows = [("a", "ann", "neutral"), ("b", "ann", "neutral"), ("c", "ann", "sad")] * 3
    for seed in range(5):
        assert set(with_baselines(corpus(*rows), 2, seed).column("path")) == {"c"}
