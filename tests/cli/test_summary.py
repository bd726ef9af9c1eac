import csv
import gzip
import json
import os
import tracemalloc
from datetime import datetime

import pytest
from click.testing import CliRunner

from kowairo import KowairoError
from kowairo.cli.summary import command
from support.speech import kowairo
from support.stream import numbered, save, utterance

NOON, DAY = datetime(2027, 1, 4, 12).timestamp(), 86400


def said(*utterances, old=False):
    """One run's maps. Each utterance is given as its fields."""
    stream = (utterance(n, **{"stamp": NOON, **fields}) for n, fields in enumerate(utterances, 1))
    return numbered([event for events in stream for event in events], old)


def summary(*arguments):
    result = CliRunner().invoke(command, [*map(str, arguments), "--json"], catch_exceptions=False)
    return [json.loads(line) for line in result.stdout.splitlines()]


def counts(*arguments):
    return [(line["person"], line["utterances"]) for line in summary(*arguments)]


@pytest.mark.parametrize("topic", ["", "utterance.final"])
def test_means_by_person_and_day_leave_out_what_has_no_estimate(tmp_path, topic):
    hanako = {"speaker": "花子", "voice": "v1"}
    maps = said(
        {**hanako, "valence": 0.5, "label": "happy", "seconds": 28.0},
        {**hanako, "valence": 0.25, "label": "happy", "voice": "v3"},
        {**hanako, "valence": 0.0, "label": "uncertain", "emotion_confidence": 0.0},
        {**hanako, "stamp": NOON + DAY},
        {"voice": "v2", "label": "uncertain", "emotion_confidence": 0.0},
    )
    file = save(tmp_path / "a.jsonl", [m for m in maps if m["type"].startswith(topic)])
    assert [tuple(line.values()) for line in summary(file, file)] == [
        ("花子", "2027-01-04", 3, 0.5, 0.375, 0.75, {"happy": 2}),
        ("花子", "2027-01-05", 1, 1 / 60, -0.5, 0.75, {"angry": 1}),
        ("v2", "2027-01-04", 1, 1 / 60, None, None, {}),
    ]


def test_a_stream_of_release_0_3_0_counts_too(tmp_path):
    file = save(tmp_path / "a.jsonl", said({"speaker": "taro"}, {}, {}, old=True))
    assert counts(file) == [("taro", 1), ("(others)", 2)]


def test_voices_of_two_runs_are_two_people_and_a_crowd_is_pooled(tmp_path):
    two = counts(save(tmp_path / "a.jsonl", said({"voice": "v1"}) + said({"voice": "v1"})))
    assert len({name for name, _ in two}) == 2
    crowd = save(tmp_path / "b.jsonl", said(*({"voice": f"v{n}"} for n in range(20))))
    assert counts(crowd) == [("(others)", 20)]
    assert len(counts(crowd, "--each-voice")) == 20


def test_unnamed_speech_counts_for_the_person_whose_voice_it_mostly_is(tmp_path):
    own, guest = ({"voice": voice, "speaker": "taro"} for voice in ("v1", "v2"))
    maps = said({"voice": "v1"}, own, own, guest, {"voice": "v2"}, {"voice": "v2"})
    assert counts(save(tmp_path / "a.jsonl", maps)) == [("taro", 4), ("v2", 2)]


def test_an_utterance_that_two_long_files_hold_counts_once(tmp_path):
    maps = said(*[{"speaker": "taro"}] * 1100)
    assert counts(*(save(tmp_path / name, maps) for name in "ab")) == [("taro", 1100)]


def test_a_compressed_file_that_is_cut_short_gives_what_it_has(tmp_path, caplog):
    whole = save(tmp_path / "a.jsonl", said(*[{"speaker": "taro"}] * 300)).read_bytes()
    (file := tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(whole)[:-100])
    [(_, count)] = counts(file)
    assert 250 < count < 300
    assert "damaged" in caplog.text


def test_damaged_lines_are_skipped_with_one_warning(tmp_path, caplog):
    good, other = (json.dumps(maps[-1]) for maps in (said({}), said({})))
    damaged = [other[:60] + other, *(other.replace("-0.5", v) for v in ("NaN", '"x"', "null"))]
    text = "\r\n".join(["\ufeff" + good, "", *damaged, other[:-9]])
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(text.encode()))
    assert counts(tmp_path / "a.jsonl.gz") == [("(others)", 1)]
    [warning] = caplog.messages
    assert "5 damaged lines, from line 3" in warning


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot read"),
        (b"", "no events"),
        (bytes(range(256)) * 500, "no events"),
        (json.dumps(said({})[0]).encode(), "no utterance"),
    ],
    ids=["absent", "empty", "binary", "no finals"],
)
def test_a_wrong_file_gets_a_message(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.jsonl").write_bytes(content)
    with pytest.raises(KowairoError, match=cause):
        summary(tmp_path / "a.jsonl")


def test_memory_does_not_grow_with_the_visitors(tmp_path):
    peaks = []
    for visitors in (1, 400, 2000):
        maps = said(*({"voice": f"v{n}"} for n in range(visitors)))
        file = save(tmp_path / "a.jsonl", maps[4::5])
        tracemalloc.start()
        assert counts(file)[0][1] == visitors
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] - peaks[1] < 200 * 1600  # A tally for each would take about 900 bytes.


def test_the_table_the_csv_and_the_picture_keep_names_as_text_and_days_local(tmp_path):
    late = {"stamp": 1_799_103_600.0}  # This is 23:00 on 4 January 2027 in UTC.
    save(
        tmp_path / "a.jsonl", said({"speaker": "=$a$\x1b[2J", **late}, {"speaker": "花子", **late})
    )
    options = ("a.jsonl", "--csv", "a.csv", "--plot", "a.svg")
    result = kowairo("summary", *options, cwd=tmp_path, env={**os.environ, "TZ": "JST-9"})
    assert (result.returncode, result.stderr) == (0, "")
    _, first, second = (line.split() for line in result.stdout.splitlines())
    assert first[0] == "=$a$\\x1b[2J"
    assert second == ["花子", "2027-01-05", "1", "0.0", "-0.50", "+0.75", "angry", "100%"]
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert (row["person"][:2], row["angry"]) == ("'=", "1")
    assert all(part in (tmp_path / "a.svg").read_text() for part in ("花子", "2027-01-05"))
