"""Capture through sounddevice from a PulseAudio virtual microphone, at 48 kHz."""

import contextlib
import ctypes.util
import os
import shutil
import signal
import subprocess
import tempfile
import time

import numpy as np
import psutil
import pytest
import soxr

from support.daemon import Daemon, need, outcomes
from support.speech import hush, kowairo, talk


class SoundServer:
    def __init__(self, folder):
        self.env = {**os.environ, "XDG_RUNTIME_DIR": folder, "HOME": folder}
        self.env["PULSE_SERVER"] = f"unix:{folder}/pulse/native"
        self.process = None

    def start(self, channels=2):
        self.layout = "--channel-map=" + ",".join(
            ["front-left", "front-right", "rear-left", "rear-right", "front-center", "lfe"][
                :channels
            ]
        )
        sink = f"sink_name=mic rate=48000 channels={channels} norewinds=1"
        modules = ["-L", "module-native-protocol-unix", "-L", f"module-null-sink {sink}"]
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", *modules]
        self.process = subprocess.Popen(command, env=self.env, stderr=subprocess.DEVNULL)
        deadline = time.monotonic() + 20
        select = ["pactl", "set-default-source", "mic.monitor"]
        while subprocess.run(select, env=self.env, capture_output=True).returncode:
            assert time.monotonic() < deadline

    def play(self, *channels):
        data = soxr.resample(np.stack(channels, 1), 16000, 48000).astype("<f4").tobytes()
        options = ["--raw", "--format=float32le", "--rate=48000", f"--channels={len(channels)}"]
        subprocess.run(["pacat", *options, self.layout], input=data, env=self.env, check=True)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()


@pytest.fixture
def server():
    need(shutil.which("pulseaudio") and ctypes.util.find_library("portaudio"), "PulseAudio")
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        server = SoundServer(folder)
        stack.callback(server.kill)
        yield server


def microphone(server, *options):
    return Daemon("--input", "mic", "--device", "pulse", *options, env=server.env)


def hears(daemon, server, text):
    server.play(talk(text), talk(text))
    assert text in daemon.wait("recognition.final")["text"]
    return daemon.wait("emotion.final")


def test_speech_reaches_a_plain_subscriber_through_every_fault(server):
    with microphone(server, "--wait-for-device") as daemon:
        assert "pulse" in daemon.wait("status", state="no_input")["detail"]  # absent at boot
        server.start()
        daemon.ready()
        began = time.time()
        emotion = hears(daemon, server, "こんにちは")
        assert emotion["normalized"]
        assert -1 <= emotion["valence"] <= 1
        assert began + 0.4 < emotion["stamp"] < emotion["time"]
        assert daemon.wait("status")["counters"]["overflows"] == 0
        assert "zeros" in daemon.wait("status", state="no_input")["detail"]
        hears(daemon, server, "ありがとう")

        server.kill()
        assert "zeros" not in daemon.wait("status", state="no_input", timeout=10)["detail"]
        server.start()
        daemon.ready()
        hears(daemon, server, "止まって")

        server.process.send_signal(signal.SIGSTOP)
        assert "stalled" in daemon.wait("status", state="no_input", timeout=10)["detail"]
        children = psutil.Process(daemon.process.pid).children()
        daemon.process.terminate()
        assert daemon.process.wait(3) == 0
        assert not psutil.wait_procs(children, timeout=3)[1]
        assert len(outcomes(daemon.events)) == 3
        assert all(line.startswith("kowairo: ") for line in daemon.log().splitlines())


@pytest.mark.parametrize("channel", [0, 1])
def test_one_channel_of_six_is_heard_alone(server, channel):
    server.start(channels=6)
    speech = talk("会議室はどこですか")
    channels = [600 * hush(len(speech) / 16000, seed) for seed in range(6)]
    channels[channel] = speech
    with microphone(server, *(["--channel", 1] if channel else [])) as daemon:
        daemon.ready()
        server.play(*channels)
        assert daemon.wait("speech.end", timeout=10)["snr_db"] > 30
        assert "どこですか" in daemon.wait("recognition.final")["text"]


def test_devices_lists_it_and_a_wrong_name_is_one_line(server):
    server.start()
    assert "pulse" in kowairo("devices", env=server.env).stdout
    with microphone(server, "--device", "nonesuch") as daemon:
        assert daemon.process.wait(60) == 1
        [line] = daemon.log().splitlines()
    assert "'nonesuch'" in line
    assert "kowairo devices" in line
