"""tail, replay and monitor."""

import json
import signal
import subprocess
import time

import pytest
from rich.cells import cell_len
from rich.console import Console

from kowairo.display.lines import Printer
from kowairo.display.monitor import View
from kowairo.events import Keyword
from support.daemon import free_endpoint
from support.speech import KOWAIRO
from support.stream import conversation, numbered, replaying, utterance

MOOD = {"valence": -0.4, "arousal": 0.5, "trend": {"valence": -0.2, "arousal": 0.3}}


def two_people():
    order = {"intent": "go", "slots": {"floor": 3}, "command_confidence": 0.95}
    calm = {"label": "happy", "valence": 0.5, "arousal": 0.25}
    return [
        *utterance(1, "3階に行って", speaker="花子", voice="v1", **order, **calm),
        Keyword(text="ストップ", confidence=0.9, heard_at=3.0, stamp=1001.0, maybe_echo=True),
        *utterance(2, "遅いよ", start=4.0, voice="v2", mood=MOOD),
    ]


def tail(endpoint, *options):
    command = [*KOWAIRO, "tail", "--endpoint", endpoint, *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_tail_says_when_the_daemon_is_absent_or_restarts_and_ends_quietly(tmp_path):
    endpoint = free_endpoint()
    with tail(endpoint, "--topic", "recognition.final") as process:
        assert "no daemon" in process.stderr.readline()
        for notice in ("is there", "restarted"):
            with replaying(tmp_path, endpoint, conversation("止まって\x1b[2J\n")):
                assert "止まって\\x1b[2J\\n" in process.stdout.readline()
                assert notice in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=5) == ("", "")
        assert process.returncode == 0


def test_replay_keeps_the_pace_and_a_closed_pipe_ends_tail_quietly(tmp_path):
    endpoint, stream = free_endpoint(), conversation()
    with replaying(tmp_path, endpoint, stream, "--loop"), tail(endpoint, "--json") as process:
        heard = [json.loads(process.stdout.readline()) for _ in stream]
        process.stdout.close()
        process.wait(10)
        assert set(process.stderr) <= {"kowairo: the daemon has restarted\n"}  # by the loop
    assert [event["type"] for event in heard] == [event.type for event in stream]
    assert heard[-1]["time"] - heard[0]["time"] > 0.55
    assert heard[-1]["stamp"] == heard[1]["stamp"] == pytest.approx(time.time(), abs=30)


def test_a_replay_of_release_0_3_0_gains_utterance_final(tmp_path):
    endpoint = free_endpoint()
    options = ("--json", "--topic", "utterance.final")
    with (
        replaying(tmp_path, endpoint, conversation(), old=True),
        tail(endpoint, *options) as process,
    ):
        final = json.loads(process.stdout.readline())
        process.terminate()
    assert (final["phrase"], final["label"], final["slots"]) == ("止まって", "angry", {})
    assert (final["recognition_confidence"], final["emotion_confidence"]) == (0.9, 0.8)


@pytest.mark.parametrize("topic", ["", "utterance"])
def test_lines_show_each_utterance_once_with_its_person_and_command(capsys, topic):
    show = Printer(as_json=False)
    for event in numbered(two_people()):
        if event["type"].startswith(topic):
            show(event)
    printed = capsys.readouterr().out
    for part in ("[花子 v1] 3階に行って", "-> go(floor=3) (0.95)", "[v2] 遅いよ", "angry"):
        assert printed.count(part) == 1
    assert ("mood v -0.40 (-0.20)" if topic else "ストップ  (0.90)  maybe an echo") in printed


def screen_of(stream, width, height):
    view, console = View(), Console(width=width, height=height, color_system=None)
    for event in stream:
        view.take(event)
    with console.capture() as capture:
        console.print(view)
    screen = capture.get()
    assert [cell_len(line) for line in screen.splitlines()] == [width] * height
    return screen


@pytest.mark.parametrize(("width", "height"), [(80, 24), (132, 50), (40, 12)])
def test_the_monitor_fills_the_screen_and_japanese_lines_up(width, height):
    text = "[red]会議室まで案内してもらえますか。" * 2
    screen = screen_of(conversation(text, voice="v1", mood=MOOD), width, height)
    assert all(part in screen for part in ("listening", "@", "angry", "12 ms"))
    assert width < 80 or "[red]会議室" in screen


def test_the_monitor_has_a_lane_for_each_voice_and_shows_keywords():
    screen = screen_of(two_people(), 100, 24)
    for part in ("[花子 v1] 3階に行って", "go(floor=3)", "! ストップ"):
        assert screen.count(part) == 1
    first, second = screen.partition("voices, last")[2].splitlines()[1:3]
    assert all(part in first for part in ("花子 v1", "H happy"))
    assert all(part in second for part in ("v2", "A angry", "(-0.20)"))


def test_a_crowd_leaves_room_for_the_transcript_and_no_estimate_is_no_point():
    unknown = {"label": "uncertain", "emotion_confidence": 0.0}
    crowd = [event for n in range(1, 300) for event in utterance(n, voice=f"v{n}", **unknown)]
    screen = screen_of(crowd, 80, 24)
    assert (screen.count("? uncertain"), screen.count("v299"), "@" in screen) == (4, 2, False)
