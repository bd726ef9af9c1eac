"""Turns, keywords and channels, through `run`, `analyze` and the Python API alike."""

import json

import numpy as np
import pytest
import soundfile

from kowairo import Analyzer
from kowairo.audio.wav import write_wav
from support.daemon import Daemon, outcomes
from support.speech import hush, kowairo, say, talk, trimmed


def hesitant(*parts, gap=0.8):
    """One sentence with a long pause between its parts."""
    pieces = [piece for part in parts for piece in (trimmed(say(part)), np.zeros(int(gap * 16000)))]
    samples = np.concatenate([np.zeros(8000), *pieces, np.zeros(16000)], dtype=np.float32)
    return samples + hush(len(samples) / 16000)


def analyzed(*arguments):
    result = kowairo("analyze", *arguments, "--json")
    assert not result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def spans(events):
    return [(e["start"], e["end"], e["text"]) for e in events if e["type"] == "utterance.final"]


@pytest.fixture(scope="module")
def keywords(tmp_path_factory):
    (file := tmp_path_factory.mktemp("lists") / "keywords.txt").write_text("止まって\n")
    return file


def test_a_hesitation_is_waited_for_and_every_interface_cuts_alike(tmp_path, keywords):
    samples = np.concatenate(
        [
            hesitant("この荷物を、", "会議室まで運んでください。"),
            hesitant("今日はいい天気ですね。", "止まって、そこは危ないですよ。", gap=0.7),
        ]
    )
    write_wav(file := tmp_path / "a.wav", samples)
    events = analyzed(file, "--keywords", keywords, "--phrases", keywords)
    first, second, _ = outcomes(events)
    assert "荷物" in first
    assert "会議室" in first
    assert "天気" in second
    [keyword] = [event for event in events if event["type"] == "keyword"]
    assert (keyword["text"], keyword["utterance"]) == ("止まって", 3)
    assert spans(events)[2][0] < keyword["heard_at"] < spans(events)[2][1]

    with Daemon("--keywords", keywords) as daemon:
        daemon.play(samples)
        daemon.finish()
    assert spans(daemon.events) == spans(events)
    assert [event["heard_at"] for event in daemon.of("keyword")] == [keyword["heard_at"]]
    results = Analyzer(keywords=str(keywords)).analyze(file)
    assert [(r.start, r.end, r.recognition.text) for r in results] == spans(events)
    assert [len(result.keywords) for result in results] == [0, 0, 1]
    assert len(Analyzer(silence_ms=500).analyze(file)) == 4


def test_a_keyword_is_heard_while_the_robot_speaks_but_not_under_a_mute(keywords):
    with Daemon("--keywords", keywords) as daemon:
        daemon.ready().ctl("mute")
        daemon.say("止まって")
        daemon.play(hush(4))
        daemon.caught_up()
        daemon.ctl("speaking", seconds=600, text="ここで止まってください")
        daemon.ctl("unmute")
        daemon.outlast_echo()
        daemon.say("止まって")
        assert daemon.finish() == []
    [keyword] = daemon.of("keyword")
    assert keyword["heard_at"] > 6
    assert (keyword["during_playback"], keyword["maybe_echo"]) == (True, True)


def test_each_channel_is_a_voice_of_its_own(tmp_path):
    left, right = talk("こんにちは"), talk("ありがとうございます")
    stereo = np.stack([np.pad(left, (0, len(right))), np.pad(right, (len(left), 0))], 1)
    soundfile.write(file := tmp_path / "a.wav", stereo, 16000)
    finals = [e for e in analyzed(file, "--channel", "each") if e["type"] == "utterance.final"]
    assert [(final["channel"], final["text"][:5]) for final in finals] == [
        (0, "こんにちは"),
        (1, "ありがとう"),
    ]
    assert finals[0]["voice"] != finals[1]["voice"]
    assert [result.channel for result in Analyzer(channel="each").analyze(stereo)] == [0, 1]
