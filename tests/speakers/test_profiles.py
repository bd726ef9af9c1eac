import json
import stat
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file

from kowairo.emotion.results import Baseline
from kowairo.errors import KowairoError
from kowairo.speakers import profiles
from kowairo.speakers.prints import VoicePrint
from kowairo.speakers.profile_format import Profile, encode
from kowairo.speakers.profile_hmms import hmms_of
from support.acoustic import random_model

MODEL = random_model(("a", "i"), 2)
VOICE = Profile(
    prints={
        "printer:1": {"": VoicePrint.of(np.ones(4), 3, 0.5), "怒り": VoicePrint.of(np.arange(4), 1)}
    },
    baselines={"embedder": Baseline(np.arange(6, dtype=np.float32), 5)},
)


def first_format(path, arrays=(), **fields):
    """A profile as releases 0.1 to 0.3 write it. Every later release must open this."""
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
    first = profiles.load(first_format(tmp_path / "old"))
    profiles.save(copy := tmp_path / "new" / "copy", replace(first, prints=VOICE.prints))
    for found in (first, profiles.load(copy)):
        summary, adapted = found.summary, hmms_of(found, MODEL, copy)
        assert (summary.recordings, summary.seconds, summary.prompts) == (9, 30.5, 9)
        assert (summary.neutral["abc"].arousal, summary.neutral["abc"].recordings) == (0.2, 4)
        assert list(adapted.categories) == ["angry"]
        assert adapted.noisy.categories["angry"] == pytest.approx(MODEL.means + 10)
        assert adapted.statistics["angry"].sums == pytest.approx(-MODEL.means)
    assert (first.prints, found.summary.version, len(found.prints["printer:1"])) == ({}, 2, 2)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (copy, copy.parent)] == [0o600, 0o700]
    assert list(copy.parent.iterdir()) == [copy]


def contents(profile):
    prints = {
        (printer, style): (one.vector.tolist(), round(one.weight, 5), one.noise)
        for printer, styles in profile.prints.items()
        for style, one in styles.items()
    }
    calm = {name: (b.embedding.tolist(), b.utterances) for name, b in profile.baselines.items()}
    return profile.summary, prints, calm, list(profile.hmms)


def test_a_profile_without_hmms_comes_back_whole(tmp_path):
    profiles.save(tmp_path / "voice", VOICE)
    assert contents(profiles.load(tmp_path / "voice")) == contents(VOICE)


@given(st.integers(0, len(encode(VOICE)) - 1), st.integers(0, 7))
def test_a_flipped_bit_never_changes_what_is_read(tmp_path_factory, position, bit):
    data = bytearray(encode(VOICE))
    data[position] ^= 1 << bit
    (path := tmp_path_factory.getbasetemp() / "flipped").write_bytes(data)
    try:
        found = profiles.load(path)
    except KowairoError as error:
        assert "damaged" in str(error) or "later release" in str(error)
    else:
        assert contents(found) == contents(VOICE)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 3}, "later release"),
        ({"version": 2}, "damaged"),
        ({"acoustic_model": "other"}, "another acoustic model"),
        ({"categories": ["angry"]}, "damaged"),
        ({"takes": "many"}, "damaged"),
        ({"arrays": {"noisy.sums": np.full((2, 6, 2, 25), np.nan, np.float32)}}, "damaged"),
    ],
)
def test_a_profile_that_cannot_be_used_is_refused(tmp_path, changes, cause):
    path = first_format(tmp_path / "bad", **changes)
    with pytest.raises(KowairoError, match=cause):
        hmms_of(profiles.load(path), MODEL, path)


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


def test_profiles_without_hmms_load_no_numba(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    for name in ("aiko", "ben"):
        profiles.save(profiles.location(name), VOICE)
    script = (
        "import sys; from kowairo.config import Settings; import kowairo.speakers.tracking;"
        "from kowairo.speakers.enrolled import EnrolledSpeakers;"
        "found = EnrolledSpeakers(Settings(speaker='ben,all'), []);"
        "print(*(one.name for one in found.known), 'numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "ben aiko False\n"
