"""A real daemon in another process, heard through plain pyzmq."""

import contextlib
import fcntl
import os
import socket
import subprocess
import tempfile
import termios
import time
from collections import defaultdict
from pathlib import Path

import msgpack
import psutil
import pytest
import zmq

from kowairo.audio.wav import pcm16
from kowairo.client import Controller
from support.speech import KOWAIRO, hush, talk

THIRD_PARTY = {"PYTHONPATH": str(Path(__file__).parent / "thirdparty")}
"""Variables that make the plugins in thirdparty/ look installed."""


def need(available, what):
    """Skip a test that this machine cannot run. In CI, where everything is installed, fail it."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def free_endpoint():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"tcp://127.0.0.1:{server.getsockname()[1]}"


class Events:
    """Everything published on an endpoint."""

    def __init__(self, endpoint):
        self.endpoint, self.events, self._seen = endpoint, [], 0
        self._socket = zmq.Context.instance().socket(zmq.SUB)
        self._socket.subscribe(b"")
        self._socket.connect(endpoint)

    def wait(self, kind, timeout=60, **fields):
        """The next event, after the last one waited for, of this type and with these fields."""
        deadline = time.monotonic() + timeout
        while True:
            for event in self.events[self._seen :]:
                self._seen += 1
                if event["type"] == kind and fields.items() <= event.items():
                    return event
            assert time.monotonic() < deadline, f"no {kind} {fields}: {self.events[-5:]}"
            self.collect(0.05)

    def collect(self, lull=0.0):
        while self._socket.poll(1000 * lull):
            kind, body = self._socket.recv_multipart()
            self.events.append(msgpack.unpackb(body))
            assert kind.decode() == self.events[-1]["type"]
            lull = 0

    def of(self, kind):
        return [event for event in self.events if event["type"] == kind]

    def close(self):
        self._socket.close(linger=0)


class Daemon(Events):
    """`kowairo run`. By default it reads a pipe, into which `say` speaks."""

    def __init__(self, *options, env=(), endpoint=None, prefix=()):
        super().__init__(endpoint or free_endpoint())
        command = [*prefix, *KOWAIRO, "run", "--endpoint", self.endpoint]
        command += [] if "--input" in options else ["--input", "-"]
        self._log = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*command, *map(str, options)],
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=self._log,
            env={**os.environ, **dict(env)},
        )
        self.ctl = Controller(self.endpoint).request

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.terminate()
        try:
            self.process.wait(10)
        finally:
            self.process.kill()
            print(self.log())
            with contextlib.suppress(BrokenPipeError):
                self.process.stdin.close()
            self._log.close()
            self.close()

    def ready(self):
        self.wait("status", state="listening", timeout=120)
        return self

    def play(self, samples):
        self.process.stdin.write(pcm16(samples))
        self.process.stdin.flush()

    def caught_up(self):
        """Wait until the daemon has read all that was played."""
        while fcntl.ioctl(self.process.stdin, termios.FIONREAD, bytes(4)) != bytes(4):
            self.wait("status")

    def outlast_echo(self):
        """Wait for a status from after the time that a mute outlasts its end."""
        later = time.time() + 0.3
        while self.wait("status")["time"] < later:
            pass

    def say(self, *texts, **options):
        self.play(talk(*texts, **options))
        self.play(hush(0.1))

    def finish(self):
        """End the input, and check that the daemon drains, exits 0 and kept its promises."""
        self.process.stdin.close()
        assert self.process.wait(120) == 0
        self.collect(0.2)
        return outcomes(self.events)

    def worker(self, role):
        for child in psutil.Process(self.process.pid).children():
            if child.cmdline()[-1:] == [role]:
                return child
        raise AssertionError(f"no {role} worker")

    def log(self):
        return os.pread(self._log.fileno(), 1 << 20, 0).decode()


def outcomes(events):
    """Each utterance's text, or its reason for being dropped, after checking the events' order."""
    stories = defaultdict(list)
    for event in events:
        if "utterance" in event and not event["type"].endswith(("partial", "keyword")):
            stories[event["utterance"]].append(event)
    for kind in ("recognition.final", "emotion.final", "utterance.final"):
        order = [event["utterance"] for event in events if event["type"] == kind]
        assert order == sorted(order)
    for story in stories.values():
        assert [event["type"] for event in story] in (
            ["speech.start", "speech.end", "recognition.final", "emotion.final", "utterance.final"],
            ["speech.start", "speech.end", "utterance.dropped"],
        )
    return [
        story[2].get("reason") or story[2]["text"].rstrip("。!?.") for story in stories.values()
    ]
