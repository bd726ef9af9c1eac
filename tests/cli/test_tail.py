"""tail, replay and monitor."""

import json
import signal
import subprocess
import time

import pytest
from rich.cells import cell_len
from rich.console import Console

from kowairo.display.monitor import View
from support.daemon import free_endpoint
from support.speech import KOWAIRO
from support.stream import conversation, replaying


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


@pytest.mark.parametrize(("width", "height"), [(80, 24), (132, 50), (40, 12)])
def test_the_monitor_fills_the_screen_and_japanese_lines_up(width, height):
    view, console = View(), Console(width=width, height=height, color_system=None)
    for event in conversation("[red]会議室まで案内してもらえますか。" * 2):
        view.take(event)
    with console.capture() as capture:
        console.print(view)
    screen = capture.get()
    assert [cell_len(line) for line in screen.splitlines()] == [width] * height
    assert all(part in screen for part in ("listening", "@", "angry", "12 ms"))
    assert width < 80 or "[red]会議室" in screen
