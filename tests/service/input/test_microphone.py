"""The daemon on a virtual microphone of PulseAudio, at 48 kHz."""

import contextlib
import signal
import time

import psutil

from kowairo.config import Settings
from kowairo_plugins.sounddevice.microphone import Microphone
from support.daemon import Daemon, outcomes
from support.sound_servers import SIX
from support.speech import hush, kowairo, talk


def microphone(server, *options, device="pulse"):
    return Daemon("--input", "mic", "--device", device, *options, env=server.env)


def hears(daemon, server, text):
    server.play(talk(text), talk(text))
    assert text in daemon.wait("recognition.final")["text"]
    return daemon.wait("emotion.final")


def test_speech_reaches_a_plain_subscriber_through_every_fault(server):
    with microphone(server, "--wait-for-device") as daemon:
        assert "pulse" in daemon.wait("status", state="no_input")["detail"]  # absent at boot
        server.start()
        server.plug()
        daemon.ready()
        began = time.time()
        emotion = hears(daemon, server, "こんにちは")
        assert emotion["normalized"]
        assert -1 <= emotion["valence"] <= 1
        assert began + 0.4 < emotion["stamp"] < emotion["time"]
        assert daemon.wait("status")["counters"]["overflows"] == 0
        assert "zeros" in daemon.wait("status", state="no_input")["detail"]
        hears(daemon, server, "ありがとう")

        server.unplug()
        while "plug it in" not in daemon.wait("status", state="no_input", timeout=10)["detail"]:
            pass
        server.play(talk("私はロボットです"), talk("私はロボットです"), output="speaker")
        server.plug()
        daemon.ready()

        server.kill()
        assert "zeros" not in daemon.wait("status", state="no_input", timeout=10)["detail"]
        server.start()
        server.plug()
        daemon.ready()
        hears(daemon, server, "こんにちは")

        server.processes[0].send_signal(signal.SIGSTOP)
        assert "stalled" in daemon.wait("status", state="no_input", timeout=10)["detail"]
        children = psutil.Process(daemon.process.pid).children()
        daemon.process.terminate()
        assert daemon.process.wait(3) == 0
        assert not psutil.wait_procs(children, timeout=3)[1]
        assert len(outcomes(daemon.events)) == 3
        assert all(line.startswith("kowairo: ") for line in daemon.log().splitlines())


def test_one_channel_of_six_is_heard_alone(server):
    server.start()
    server.plug(SIX)
    speech = talk("会議室はどこですか")
    channels = [600 * hush(len(speech) / 16000, seed) for seed in range(6)]
    channels[1] = speech
    with microphone(server, "--channel", 1) as daemon:
        daemon.ready()
        server.play(*channels)
        assert daemon.wait("speech.end", timeout=10)["snr_db"] > 30
        assert "どこですか" in daemon.wait("recognition.final")["text"]


def test_devices_lists_it_and_a_wrong_name_is_one_line(server):
    server.start()
    server.plug()
    listed = kowairo("devices", env=server.env).stdout
    assert "*     usb_array" in listed
    assert "pulse" in listed
    with microphone(server, device="nonesuch") as daemon:
        assert daemon.process.wait(60) == 1
        [line] = daemon.log().splitlines()
    assert "'nonesuch'" in line
    assert "kowairo devices" in line


def test_a_virtual_microphone_made_of_a_monitor_needs_no_name(server):
    server.start()
    server.add_output("mic")
    server.run("pactl", "set-default-source", "mic.monitor")
    assert "*     mic.monitor" in kowairo("devices", env=server.env).stdout


def test_portaudio_reads_a_device_that_no_server_lists(server, monkeypatch):
    server.start()
    server.plug()
    (server.folder / ".asoundrc").write_text("pcm.card { type pulse }")
    for name, value in server.env.items():
        monkeypatch.setenv(name, value)
    with contextlib.closing(Microphone(Settings(device="card")).blocks()) as blocks:
        assert next(blocks).samples.shape[1] == 8
        server.play(100 * hush(0.2), 100 * hush(0.2))
        assert any(next(blocks).samples.any() for _ in range(100))
