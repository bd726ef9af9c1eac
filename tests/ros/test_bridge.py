"""The bridge on real rclpy, in a Python that has ROS, pyzmq and msgpack but no Kowairo.

DDS discovery multicasts, so the ROS nodes live in a network namespace with only loopback.
"""

import contextlib
import json
import os
import re
import signal
import subprocess
import tempfile
import threading
from pathlib import Path

import msgpack
import pytest
import zmq

from kowairo import events
from support.daemon import Daemon, need
from support.speech import kowairo
from support.stream import conversation, numbered, replaying, utterance

ROOT = Path(__file__).parents[2]
PYTHON = ROOT / ".venv-ros/bin/python"
ENV = {"PYTHONPATH": str(ROOT / "plugins/ros"), "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
TRACKED = "/humans/voices/tracked"


class Robot:
    def __init__(self, stack):
        self.stack, self.seen = stack, []
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.endpoint = f"ipc://{self.folder}/events"
        holder = self.start("unshare", "-n", "sh", "-c", "ip link set lo up && echo && exec cat")
        need(holder.stdout.readline(), "a network namespace")
        self.enter = ("nsenter", "-n", "-t", str(holder.pid), PYTHON)
        self.probe = self.start(*self.enter, ROOT / "tests/ros/probe.py")

    def start(self, *command, **variables):
        env = {**os.environ, **ENV, "ROS_HOME": str(self.folder), **variables}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = self.stack.enter_context(subprocess.Popen(command, env=env, text=True, **pipes))
        self.stack.callback(process.kill)
        return process

    def bridge(self, *parameters, hri=None):
        """With `hri`, the name of LiveSpeech's language field, it has stand-ins for hri_msgs."""
        options = [word for p in (f"endpoint:={self.endpoint}", *parameters) for word in ("-p", p)]
        defaults = ("--params-file", ROOT / "plugins/ros/config/bridge.yaml")
        program = [ROOT / "tests/ros/hri_stand_in.py"] if hri else ["-m", "kowairo_ros.bridge"]
        return self.start(
            *self.enter, *program, "--ros-args", *defaults, *options, LANGUAGE_FIELD=hri or ""
        )

    def messages(self):
        """The next few hundred topics and values. Diagnostics come every second."""
        for _, line in zip(range(400), self.probe.stdout, strict=False):
            self.seen.append(json.loads(line))
            yield self.seen[-1]
        raise AssertionError(f"it never came: {self.seen[-10:]}")

    def wait(self, *topics, value=None):
        """The next message on each topic."""
        found = {}
        for topic, data in self.messages():
            if topic in topics and value in (None, data):
                found.setdefault(topic, data)
            if len(found) == len(topics):
                break
        return [found[topic] for topic in topics]

    def tracked(self, condition):
        """The next list of tracked voices that meets the condition."""
        return next(ids for topic, ids in self.messages() if topic == TRACKED and condition(ids))

    def talk(self, value):
        print(json.dumps(value), file=self.probe.stdin, flush=True)


class Script:
    """Stands in for the daemon: a status five times a second, and the events that it is given."""

    def __init__(self, robot, name="events", run="abcdef"):
        self.endpoint, self.run = f"ipc://{robot.folder}/{name}", run
        self.lock, self.over = threading.Lock(), threading.Event()
        self.socket, self.control = (
            robot.stack.enter_context(zmq.Context.instance().socket(kind))
            for kind in (zmq.PUB, zmq.REP)
        )
        self.socket.linger = self.control.linger = 0
        self.socket.bind(self.endpoint)
        self.control.bind(f"{self.endpoint}-control")
        thread = threading.Thread(target=self.beat)
        thread.start()
        robot.stack.callback(thread.join)
        robot.stack.callback(self.over.set)

    def beat(self):
        while not self.over.wait(0.2):
            self.send([events.Status(state="listening", control=f"{self.endpoint}-control")])

    def send(self, stream):
        with self.lock:
            for values in numbered(stream):
                self.socket.send_multipart(events.pack({**values, "run": self.run}))

    def request(self, **reply):
        assert self.control.poll(20_000)
        request = msgpack.unpackb(self.control.recv())
        self.control.send(msgpack.packb(reply or {"ok": True}))
        return request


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
        daemon.ctl("mute")
        robot.talk(False)
        for _ in range(4):  # The lease is over by then, and the operator's mute is not.
            robot.wait("/diagnostics")
        assert daemon.ctl("status")["state"] == "muted"
        robot.talk(True)

    with Daemon(endpoint=robot.endpoint) as daemon:
        daemon.wait("status", state="muted")
        bridge.kill()
        daemon.wait("status", state="listening", timeout=10)  # a dead node leaves no one deaf
        bridge = robot.bridge()
        robot.wait("/diagnostics", value="listening")
        bridge.send_signal(signal.SIGINT)
        assert bridge.wait(10) == 0


def test_a_replay_of_release_0_3_0_reaches_it_through_curve(robot):
    kowairo("keys", robot.folder / "keys")
    robot.bridge(f"keys:={robot.folder}/keys")
    options = ("--loop", "--keys", robot.folder / "keys")
    with replaying(robot.folder, robot.endpoint, conversation(), *options, old=True):
        command, both = robot.wait("/kowairo/command", "/kowairo/utterance")
    assert command == "止まって"
    released = (
        "source run utterance start end stamp during_playback text reading language phrase speaker "
        "category valence arousal label normalized recognition_confidence emotion_confidence"
    )
    assert set(released.split()) <= set(json.loads(both))


def test_the_lease_carries_the_robot_s_text_and_intents_and_keywords_have_topics(robot):
    daemon, _ = Script(robot), robot.bridge("max_mute:=2")
    robot.wait("/diagnostics", value="listening")
    robot.wait("/diagnostics", value="listening")
    keyword = events.Keyword(text="ストップ", confidence=0.9, heard_at=1.0, maybe_echo=True)
    daemon.send([keyword, *utterance(intent="go", slots={"floor": 3}, command_confidence=0.9)])
    keyword, intent = map(json.loads, robot.wait("/kowairo/keyword", "/kowairo/intent"))
    assert (keyword["text"], keyword["maybe_echo"]) == ("ストップ", True)
    assert (intent["intent"], intent["slots"]) == ("go", {"floor": 3})

    lease, end = ({"command": "speaking", "seconds": seconds} for seconds in (2.0, 0.0))
    robot.talk("止まります")
    robot.talk(True)
    assert list(iter(daemon.request, end))[-1] == {**lease, "text": "止まります"}  # By max_mute.
    robot.talk(False)
    robot.talk(True)
    assert daemon.request(ok=False, error="no such command") == lease
    robot.wait("/diagnostics", value="cannot mute: no such command")


def test_each_voice_is_heard_once_from_its_first_word_and_the_voices_are_bounded(robot):
    daemon, bridge = Script(robot), robot.bridge(hri="locale")
    robot.tracked(lambda ids: ids == ["anonymous_unknown"])
    robot.wait(TRACKED)
    daemon.send(conversation("一", voice="v1", label="displeased"))
    daemon.send(utterance(2, "二", voice="v2", label="uncertain", emotion_confidence=0.0))
    daemon.send(utterance(3, "三", label="relaxed"))
    robot.wait("/humans/voices/anonymous_abcdef_v2/speech")
    robot.wait(TRACKED)

    def heard(name, field):
        pattern = re.compile(f"/humans/voices/anonymous(.*)/{name}")
        found = ((pattern.fullmatch(topic), data) for topic, data in robot.seen)
        return sorted((match[1], data[field]) for match, data in found if match and field in data)

    finals = [("_abcdef_v1", "一"), ("_abcdef_v2", "二"), ("_unknown", "三")]
    assert heard("speech", "final") == sorted([("", text) for _, text in finals] + finals)
    expressions = [("_abcdef_v1", "annoyed"), ("_unknown", "neutral")]
    assert heard("expression", "expression") == [("", "annoyed"), ("", "neutral"), *expressions]
    assert ("_abcdef_v1", 0.8) in heard("expression", "confidence")
    assert {("_abcdef_v1", "ja"), ("_unknown", "ja")} <= set(heard("speech", "locale"))
    assert ("_abcdef_v1", 1000) in heard("speech", "header")
    assert len([topic for topic, _ in robot.seen if topic == "/kowairo/emotion"]) == 2

    daemon.send([event for n in range(3, 21) for event in utterance(n + 1, voice=f"v{n}")])
    ids = robot.tracked(lambda ids: "anonymous_abcdef_v20" in ids)
    assert (len(ids), "anonymous_abcdef_v1" in ids, bridge.poll()) == (17, False, None)


def test_two_bridges_keep_each_other_s_voices_until_they_expire(robot):
    front, back = Script(robot, "front", "aaaaaa"), Script(robot, "back", "bbbbbb")
    first = robot.bridge(f"endpoint:={front.endpoint}", "voice_id:=front", hri="language")
    robot.tracked(lambda ids: "front_unknown" in ids)
    front.send(utterance(voice="v1"))
    robot.tracked(lambda ids: "front_aaaaaa_v1" in ids)
    robot.seen.clear()
    robot.bridge(f"endpoint:={back.endpoint}", "voice_id:=back", "voice_timeout:=4", hri="language")
    robot.tracked(lambda ids: "back_unknown" in ids)
    back.send(utterance(voice="v1"))
    assert robot.wait("/humans/voices/back_bbbbbb_v1/speech")[0]["language"] == "ja"
    robot.tracked(lambda ids: ids == ["back_unknown", "front_aaaaaa_v1", "front_unknown"])
    lists = [ids for topic, ids in robot.seen if topic == TRACKED]
    assert [ids for ids in lists if "front_aaaaaa_v1" not in ids] == []
    first.kill()
    robot.tracked(lambda ids: ids == ["back_unknown"])
