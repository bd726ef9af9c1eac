"""The bridge on real rclpy, in a Python that has ROS, pyzmq and msgpack but no Kowairo.

DDS discovery multicasts, so the ROS nodes live in a network namespace with only loopback.
"""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from support.daemon import Daemon, need
from support.speech import kowairo
from support.stream import conversation, replaying

ROOT = Path(__file__).parents[2]
PYTHON = ROOT / ".venv-ros/bin/python"
ENV = {"PYTHONPATH": str(ROOT / "plugins/ros"), "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}


class Robot:
    def __init__(self, stack):
        self.stack = stack
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.endpoint = f"ipc://{self.folder}/events"
        holder = self.start("unshare", "-n", "sh", "-c", "ip link set lo up && echo && exec cat")
        need(holder.stdout.readline(), "a network namespace")
        self.enter = ("nsenter", "-n", "-t", str(holder.pid), PYTHON)
        self.probe = self.start(*self.enter, ROOT / "tests/ros/probe.py")

    def start(self, *command):
        env = {**os.environ, **ENV, "ROS_HOME": str(self.folder)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = self.stack.enter_context(subprocess.Popen(command, env=env, text=True, **pipes))
        self.stack.callback(process.kill)
        return process

    def bridge(self, *parameters):
        options = [word for p in (f"endpoint:={self.endpoint}", *parameters) for word in ("-p", p)]
        defaults = ("--params-file", ROOT / "plugins/ros/config/bridge.yaml")
        return self.start(
            *self.enter, "-m", "kowairo_ros.bridge", "--ros-args", *defaults, *options
        )

    def wait(self, *topics, value=None):
        """The next message on each topic."""
        found = {}
        for _, line in zip(range(200), self.probe.stdout, strict=False):
            topic, data = json.loads(line)
            if topic in topics and value in (None, data):
                found.setdefault(topic, data)
            if len(found) == len(topics):
                return [found[topic] for topic in topics]
        raise AssertionError(f"only {found}")

    def talk(self, value):
        print(json.dumps(value), file=self.probe.stdin, flush=True)


@pytest.fixture
def robot():
    need(PYTHON.exists(), "the ROS wheels: make .venv-ros")
    with contextlib.ExitStack() as stack:
        yield Robot(stack)


def test_topics_and_muting_survive_either_side_restarting(robot, tmp_path):
    (tmp_path / "phrases.txt").write_text("止まって")
    bridge = robot.bridge()
    robot.wait("/diagnostics", value="no events from the daemon")
    with Daemon("--phrases", tmp_path / "phrases.txt", endpoint=robot.endpoint) as daemon:
        robot.wait("/diagnostics", value="listening")
        daemon.say("止まって")
        names = ("speaking", "text", "command", "emotion", "utterance")
        speaking, text, command, point, both = robot.wait(*(f"/kowairo/{name}" for name in names))
        emotion = daemon.wait("emotion.final")
        assert (speaking, text[:4], command) == (True, "止まって", "止まって")
        assert point == pytest.approx(
            [emotion[k] for k in ("stamp", "valence", "arousal")], abs=1e-6
        )
        assert json.loads(both).items() >= {"phrase": command, "label": emotion["label"]}.items()
        for talking, state in ((True, "muted"), (False, "listening"), (True, "muted")):
            robot.talk(talking)
            daemon.wait("status", state=state, timeout=10)

    with Daemon(endpoint=robot.endpoint) as daemon:
        daemon.wait("status", state="muted")
        bridge.kill()
        daemon.wait("status", state="listening", timeout=10)  # a dead node leaves no one deaf
        bridge = robot.bridge()
        robot.wait("/diagnostics", value="listening")
        bridge.send_signal(signal.SIGINT)
        assert bridge.wait(10) == 0


def test_a_replay_reaches_it_through_curve(robot):
    kowairo("keys", robot.folder / "keys")
    robot.bridge(f"keys:={robot.folder}/keys")
    options = ("--loop", "--keys", robot.folder / "keys")
    with replaying(robot.folder, robot.endpoint, conversation(), *options):
        assert robot.wait("/kowairo/command") == ["止まって"]


@pytest.mark.parametrize("field", ["language", "locale"])
def test_rep_155_messages_are_filled_in(field):
    need(PYTHON.exists(), "the ROS wheels: make .venv-ros")
    events = json.dumps([event.to_dict() for event in conversation()[1:]])
    command = [PYTHON, ROOT / "tests/ros/hri_probe.py", field]
    sent = json.loads(subprocess.check_output(command, input=events.encode(), env=ENV))
    speech, face = (sent[f"/humans/voices/anonymous/{name}"] for name in ("speech", "expression"))
    assert (speech["final"], speech[field], speech["header"]) == ("止まって", "ja", 1000)
    assert (face["expression"], face["valence"], face["arousal"]) == ("angry", -0.5, 0.75)
