import contextlib
import resource

import pytest

from kowairo import KowairoError
from kowairo.events import UtteranceFinal
from kowairo.service.recorder import Recorder
from kowairo.training.corpora.manifest import read_manifest
from support.speech import hush

OLD_HEADER = "path\tspeaker\ttext\tlanguage\testimated_valence\testimated_arousal"


def record(folder, *texts, seconds=0.1, confidence=0.8):
    recorder = Recorder(folder, 1)
    emotion = {"valence": -0.5, "arousal": 0.25, "label": "angry", "normalized": True}
    confidences = {"recognition_confidence": 0.9, "emotion_confidence": confidence}
    for text in texts:
        final = UtteranceFinal(text=text, language="ja", **emotion, **confidences)
        recorder.record(hush(seconds), final)
    recorder.close()
    return recorder.counters


@contextlib.contextmanager
def files_of_at_most(size):
    """Make writes past `size` bytes fail, as they do on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_new_manifest_has_empty_label_columns_and_no_made_up_estimate(tmp_path):
    assert record(tmp_path, "はい") == record(tmp_path, "いいえ", confidence=0) == {"recorded": 1}
    manifest = tmp_path / "manifest.tsv"
    assert manifest.read_text().startswith(f"{OLD_HEADER}\temotion\tvalence\tarousal\n")
    clips = read_manifest(manifest)
    assert {(clip.emotion, clip.valence, clip.arousal) for clip in clips} == {("", None, None)}
    assert [clip.value("estimated_valence") for clip in clips] == ["-0.500", ""]


@pytest.mark.parametrize(
    "earlier",
    [
        f"{OLD_HEADER}\na.wav\tunknown\tはい\tja\t0.1\t0.2\n",
        f"\ufeffEmotion\t{OLD_HEADER}\tnote\r\nsad\ta.wav\tunknown\tはい\tja\t0.1\t0.2\tx",
    ],
    ids=["as 0.3.0 wrote it", "labelled in a spreadsheet"],
)
def test_an_earlier_manifest_is_continued_in_its_own_columns(tmp_path, earlier):
    manifest = tmp_path / "manifest.tsv"
    manifest.write_bytes(earlier.encode())
    assert record(tmp_path, "いいえ") == {"recorded": 1}
    assert manifest.read_bytes().startswith(earlier.encode())
    old, new = read_manifest(manifest)
    assert (old.text, new.text, new.emotion, new.path.exists()) == ("はい", "いいえ", "", True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"path\ttext\n", "another"), (f"{OLD_HEADER}\na\tb\tはい".encode("cp932"), "UTF-8")],
)
def test_a_manifest_that_a_row_would_spoil_is_refused(tmp_path, content, cause):
    (tmp_path / "manifest.tsv").write_bytes(content)
    with pytest.raises(KowairoError, match=cause):
        Recorder(tmp_path, 1)


@pytest.mark.parametrize(
    ("text", "seconds"), [("はい", 10), ("あ" * 100_000, 0.1)], ids=["audio", "row"]
)
def test_a_failed_write_is_not_recorded_and_leaves_nothing(tmp_path, caplog, text, seconds):
    record(tmp_path, "はい")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with files_of_at_most(200_000):
        assert record(tmp_path, text, text, seconds=seconds) == {"not_recorded": 2}
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert len(caplog.records) == 1
