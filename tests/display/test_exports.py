"""The files of `analyze`, from events that the tests build. Other readers than ours load them."""

import csv
import html
import json
from pathlib import Path

import av
import pytest
import srt
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from kowairo import KowairoError
from kowairo.audio.wav import write_wav
from kowairo.cli.analyze import command
from kowairo.display.subtitles import write_subtitles
from kowairo.events import UtteranceDropped
from kowairo.streams import Joiner
from support.speech import hush
from support.stream import numbered, utterance

MARKUP = '=1 <b>a</b> --> "b" & {\\p1}c\\N\n\n$x$'
OUTPUTS = {"csv": "a.csv", "plot": "a.svg", "srt": "a.srt", "vtt": "a.vtt"}
OUTPUTS["textgrid"] = "a.TextGrid"
EVERYTHING = [word for option, name in OUTPUTS.items() for word in (f"--{option}", name)]


def interview():
    order = {"intent": "go", "slots": {"階": 3}, "command_confidence": 0.95}
    unknown = {"label": "uncertain", "emotion_confidence": 0.0, "valence": 0.0, "arousal": 0.0}
    return [
        *utterance(1, "3階に行って", file="a.wav", speaker="花子", voice="v1", **order),
        *utterance(2, MARKUP, start=3.0, file="a.wav", voice="v2"),
        UtteranceDropped(utterance=3, start=5.0, end=5.5, file="a.wav", reason="not_speech"),
        *utterance(4, "はい", start=61.5, file="a.wav", speaker="花子", voice="v1", **unknown),
    ]


@pytest.fixture
def analyze(tmp_path, monkeypatch):
    """Run the command in an empty folder, with the given events in place of the engines' work."""
    monkeypatch.chdir(tmp_path)
    write_wav(Path("a.wav"), hush(70))

    def run(stream, *arguments, ending=None):
        async def batch(files, settings, whole, emit, fail):
            for event in numbered(stream):
                emit(event)
            if ending:
                ending(fail)

        monkeypatch.setattr("kowairo.service.batch.analyze", batch)
        return CliRunner().invoke(command, ["a.wav", *arguments], catch_exceptions=False)

    return run


def table(name="a.csv"):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def cues(name):
    """The start, end and text of each cue, as FFmpeg reads them."""
    with av.open(str(name)) as container:
        packets = [packet for packet in container.demux() if packet.size]
        return [(p.pts, p.pts + p.duration, bytes(p).decode()) for p in packets]


def test_the_table_keeps_its_columns_and_gains_commands_people_and_the_clock(analyze):
    analyze(interview(), "--csv", "a.csv")
    first, second, dropped, last = table()
    assert " ".join(first).startswith(
        "file utterance start end text reading phrase recognition_confidence valence arousal "
        "label emotion_confidence normalized level_db snr_db dropped "
    )
    assert (first["intent"], json.loads(first["slots"])) == ("go", {"階": 3})
    assert (first["speaker"], first["voice"], first["command_confidence"]) == ("花子", "v1", "0.95")
    assert (second["text"], dropped["dropped"]) == (f"'{MARKUP}", "not_speech")
    assert (first["valence"], last["valence"], last["clock"]) == ("-0.5", "", "00:01:01")
    analyze(interview(), "--csv", "a.csv", "--started", "2027-01-04 23:59")
    assert table()[-1]["clock"] == "2027-01-05 00:00:01"


def test_a_shout_without_a_name_does_not_make_one_speaker_two(analyze):
    names = enumerate(["花子", "花子", None], 1)
    common = {"file": "a.wav", "voice": "v1"}
    said = (utterance(n, "はい", start=2.0 * n, speaker=name, **common) for n, name in names)
    analyze([event for events in said for event in events], "--vtt", "a.vtt")
    assert [text for *_, text in cues("a.vtt")] == ["はい"] * 3


def test_subtitles_name_the_people_and_text_stays_text(analyze):
    analyze(interview(), "--srt", "a.srt", "--vtt", "a.vtt")
    first, second, last = srt.parse(Path("a.srt").read_text())
    assert (first.content, last.start.total_seconds()) == ("花子: 3階に行って", 61.5)
    assert second.content == 'v2: =1 ＜b＞a＜/b＞ --＞ "b" & ｛＼p1｝c＼N $x$'
    assert cues("a.vtt") == [
        (1000, 2000, "花子: 3階に行って"),
        (3000, 4000, 'v2: =1 &lt;b&gt;a&lt;/b&gt; --&gt; "b" &amp; {＼p1}c＼N $x$'),
        (61500, 62500, "花子: はい"),
    ]


@given(st.lists(st.sampled_from([*"<>&{}\n\r a1あ", "-->", "NOTE", "&lt;"])).map("".join))
def test_any_text_is_one_cue_that_reads_back(tmp_path_factory, text):
    path, joiner = tmp_path_factory.getbasetemp() / "any.vtt", Joiner()
    maps = numbered([*utterance(1, f"{text}。"), *utterance(2, "次", start=3.0)])
    write_subtitles(path, list(filter(None, map(joiner.add, maps))), "vtt")
    assert [html.unescape(cue[2]) for cue in cues(path)] == [" ".join(f"{text}。".split()), "次"]


def test_the_textgrid_has_tiers_for_each_voice_and_the_length_of_the_recording(analyze):
    analyze(interview(), "--textgrid", "a.TextGrid")
    text = Path("a.TextGrid").read_text()
    lines = [line.strip() for line in text.splitlines()]
    assert [line for line in lines if line.startswith("name")] == [
        f'name = "{voice} {tier}"' for voice in ("花子 (v1)", "v2") for tier in ("words", "emotion")
    ]
    assert lines[4] == "xmax = 70"
    assert '--> ""b"" &' in text


def test_channels_come_in_the_order_of_time_and_get_a_lane_each(analyze):
    starts = {1: (0, 1.0), 2: (0, 5.0), 3: (1, 1.5)}
    stream = [
        event
        for n, (channel, start) in starts.items()
        for event in utterance(n, str(n), start=start, channel=channel, file="a.wav", voice="v1")
    ]
    assert analyze(stream, *EVERYTHING).exit_code == 0
    assert [(row["text"], row["channel"]) for row in table()] == [
        ("1", "0"),
        ("3", "1"),
        ("2", "0"),
    ]
    assert [cue[2] for cue in cues("a.srt")] == ["channel 0: 1", "channel 1: 3", "channel 0: 2"]
    for name in ("a.svg", "a.TextGrid"):
        assert all(f"channel {n}" in Path(name).read_text() for n in (0, 1))


def test_a_recording_without_speech_gives_empty_files(analyze):
    assert analyze([], *EVERYTHING).exit_code == 0
    assert table() == cues("a.vtt") == []
    assert all(Path(name).exists() for name in OUTPUTS.values())


def interrupt(fail):
    raise KeyboardInterrupt


@pytest.mark.parametrize("ending", [lambda fail: fail(KowairoError("damaged")), interrupt])
def test_a_failure_leaves_earlier_files_whole_and_keeps_what_it_has(analyze, ending):
    for name in OUTPUTS.values():
        Path(name).write_text("earlier")
    assert analyze([], *EVERYTHING, ending=ending).exit_code == 1
    assert not list(Path().glob("*partial*"))
    for _ in range(2):
        assert analyze(interview(), "--csv", "a.csv", ending=ending).exit_code == 1
    assert {Path(name).read_text() for name in OUTPUTS.values()} == {"earlier"}
    assert len(table("a.partial.csv")) == len(table("a.partial2.csv")) == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--srt", "a.wav"), "would overwrite"),
        (("--words", "names.csv", "--csv", "link.csv"), "in use"),
        (("--srt", "same", "--vtt", "same"), "in use"),
        (("--csv", "a.wav/a.csv"), "not a folder"),
        (("--plot", "a.gif"), "cannot draw"),
        (("b.wav", "--textgrid", "a.TextGrid"), "one recording"),
        (("b.wav", "--started", "2027-01-04 09:00"), "once for each"),
    ],
)
def test_a_wrong_output_is_refused_before_any_work(analyze, arguments, cause):
    Path("names.csv").write_text("近藤")
    Path("link.csv").symlink_to("names.csv")
    with pytest.raises(KowairoError, match=cause):
        analyze([], *arguments, ending=pytest.fail)


def test_a_private_table_stays_private_behind_its_link(analyze):
    Path("private.csv").touch(0o600)
    Path("a.csv").symlink_to("private.csv")
    analyze(interview(), "--csv", "a.csv")
    assert (len(table("private.csv")), Path("private.csv").stat().st_mode & 0o777) == (4, 0o600)


def test_a_full_disk_is_one_line_and_the_other_files_are_written(analyze, caplog):
    assert analyze(interview(), "--csv", "/dev/full", "--srt", "a.srt").exit_code == 1
    [message] = caplog.messages
    assert "No space left" in message
    assert len(cues("a.srt")) == 3


def test_a_title_in_shift_jis_does_not_stop_the_textgrid(analyze):
    wave = Path("a.wav").read_bytes()
    title = b"LIST\x12\0\0\0INFOINAM\x06\0\0\0" + "会議\0\0".encode("cp932")
    Path("a.wav").write_bytes(wave.replace(b"data", title + b"data", 1))
    analyze(interview(), "--textgrid", "a.TextGrid")
    assert "xmax = 70" in Path("a.TextGrid").read_text()
