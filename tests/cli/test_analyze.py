import csv
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread

from kowairo import Analyzer, KowairoError
from kowairo.audio.conversion import read_audio
from kowairo.audio.wav import write_wav
from support.daemon import THIRD_PARTY, outcomes
from support.speech import KOWAIRO, hush, kowairo, talk


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audio")
    write_wav(folder / "=two.wav", talk("こんにちは", "止まって"))
    write_wav(folder / "one.wav", talk("ありがとう"))
    write_wav(folder / "quiet.wav", hush(2))
    write_wav(folder / "empty.wav", hush(0))
    write_wav(folder / "long.wav", hush(61))
    (folder / "text.wav").write_text("not audio")
    return folder


def analyze(folder, *arguments, **options):
    result = kowairo("analyze", *arguments, "--json", cwd=folder, **options)
    return result, [json.loads(line) for line in result.stdout.splitlines()]


def test_a_bad_file_is_one_line_and_the_others_are_done(folder):
    files = ("text.wav", "=two.wav", "absent.wav", "quiet.wav", "one.wav")
    result, events = analyze(folder, *files, "--csv", "out.csv", "--plot", "out.png")
    assert result.returncode == 1
    first, second = result.stderr.splitlines()
    assert "text.wav" in first
    assert "absent.wav" in second
    assert outcomes(events) == ["こんにちは", "止まって", "ありがとう"]
    assert [event["file"] for event in events] == ["=two.wav"] * 10 + ["one.wav"] * 5
    assert [event["seq"] for event in events] == list(range(1, 16))
    with (folder / "out.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["file"] for row in rows] == ["'=two.wav", "'=two.wav", "one.wav"]
    assert float(rows[2]["valence"]) == pytest.approx(events[-1]["valence"], abs=1e-3)
    assert imread(folder / "out.png").std() > 0.02


def test_whole_files_are_independent_and_the_api_agrees(folder):
    files = ("one.wav", "=two.wav", "quiet.wav", "empty.wav", "long.wav", "one.wav")
    result, events = analyze(folder, "--whole", *files)
    one, two, quiet, empty, again = outcomes(events)
    assert (one, again, quiet, empty) == ("ありがとう", "ありがとう", "not_speech", "not_speech")
    assert "こんにちは" in two
    assert [e["reading"] for e in events if e["type"] == "recognition.final"][1].endswith(
        "トマッテ"
    )
    assert "long.wav is longer than 60 s" in result.stderr

    analyzer = Analyzer()
    samples = (read_audio(folder / "one.wav") * 32768).astype(np.int16)
    for audio in (folder / "one.wav", samples):
        [found] = analyzer.analyze(audio)
        assert found.emotion.valence == events[3]["valence"] == events[-1]["valence"]
    for wrong in (np.zeros((2, 16000)), samples.astype(float)):
        with pytest.raises(KowairoError):
            analyzer.analyze(wrong)


def test_a_third_party_s_recogniser_needs_only_an_entry_point(folder):
    _, events = analyze(
        folder, "one.wav", "--recognizer", "moody", env={**os.environ, **THIRD_PARTY}
    )
    assert outcomes(events) == ["はい"]


def test_a_full_disk_is_one_line_and_spares_an_earlier_table(folder):
    (folder / "earlier.csv").write_text("earlier")
    command = [*KOWAIRO, "analyze", "one.wav", "--recognizer", "moody", "--csv", "earlier.csv"]
    options = {"cwd": folder, "env": {**os.environ, **THIRD_PARTY}, "stderr": subprocess.PIPE}
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(command, stdout=full, text=True, **options)
    [message] = result.stderr.splitlines()
    assert (result.returncode, "free some space" in message) == (1, True)
    assert (folder / "earlier.csv").read_text() == "earlier"


def test_a_recording_is_never_overwritten_by_the_table(folder):
    before = (folder / "one.wav").read_bytes()
    result, _ = analyze(folder, "--csv", "one.wav", "=two.wav")
    assert "would overwrite" in result.stderr
    assert (folder / "one.wav").read_bytes() == before


def test_explain_draws_japanese_with_a_font_that_has_it(folder):
    result = kowairo("explain", "=two.wav", "--utterance", 2, "-o", "why.svg", cwd=folder)
    picture = (folder / "why.svg").read_text()
    assert (result.returncode, result.stderr) == (0, "")
    assert "止まって" in picture
    assert "IPAexGothic" in picture
    assert "has no speech" in kowairo("explain", "quiet.wav", cwd=folder).stderr
