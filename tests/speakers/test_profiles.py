import json
import stat

import numpy as np
import pytest
from safetensors.numpy import save_file

from kowairo.errors import KowairoError
from kowairo.speakers import profiles
from support.acoustic import random_model

MODEL = random_model(("a", "i"), 2)


def first_format(path, arrays=(), **fields):
    """A profile as release 0.1 writes it. Every later release must open this."""
    summary = {"version": 1, "acoustic_model": MODEL.fingerprint, "categories": ["", "angry"]}
    summary |= {"takes": 9, "seconds": 30.5, "error_before": 0.4, "error_after": 0.2, "prompts": 9}
    summary |= {"neutral": {"abc": {"valence": -0.1, "arousal": 0.2, "takes": 4}}, **fields}
    tensors = {}
    for room, shift in (("quiet", 1), ("noisy", 5)):
        tensors[f"{room}.means"] = np.array([MODEL.means + shift * n for n in (1, 1, 2)])
        tensors[f"{room}.counts"] = np.array([MODEL.weights, 2 * MODEL.weights])
        tensors[f"{room}.sums"] = np.array([MODEL.means, -MODEL.means])
    save_file(tensors | dict(arrays), path, {"kowairo.profile": json.dumps(summary)})
    return path


def test_the_first_format_opens_whole_and_is_saved_privately(tmp_path):
    first = profiles.load(first_format(tmp_path / "old"), MODEL)
    profiles.save(copy := tmp_path / "new" / "copy", first)
    for found in (first, profiles.load(copy, MODEL)):
        assert found.summary.neutral["abc"].arousal == 0.2
        assert list(found.adapted.categories) == ["angry"]
        assert found.adapted.noisy.categories["angry"] == pytest.approx(MODEL.means + 10)
        assert found.adapted.statistics["angry"].sums == pytest.approx(-MODEL.means)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (copy, copy.parent)] == [0o600, 0o700]
    assert list(copy.parent.iterdir()) == [copy]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 2}, "later release"),
        ({"acoustic_model": "other"}, "another acoustic model"),
        ({"categories": ["angry"]}, "damaged"),
        ({"takes": "many"}, "damaged"),
        ({"arrays": {"noisy.sums": np.full((2, 6, 2, 25), np.nan, np.float32)}}, "damaged"),
    ],
)
def test_a_profile_that_cannot_be_used_is_refused(tmp_path, changes, cause):
    with pytest.raises(KowairoError, match=cause):
        profiles.load(first_format(tmp_path / "bad", **changes), MODEL)


def test_a_truncated_or_oversized_file_is_refused(tmp_path):
    path = first_format(tmp_path / "bad")
    for size in (path.stat().st_size - 9, 5, 0, 1 << 30):
        with path.open("r+b") as file:
            file.truncate(size)
        with pytest.raises(KowairoError, match="damaged"):
            profiles.load(path)


@pytest.mark.parametrize("name", ["", "../x", "a/b", ".hidden", "x" * 300, "a\nb"])
def test_a_name_stays_inside_the_folder(name):
    with pytest.raises(KowairoError, match="cannot name a speaker"):
        profiles.location(name)
