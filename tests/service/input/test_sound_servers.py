"""The microphone plugin on real PulseAudio and PipeWire servers."""

import contextlib
import os
import threading
import time

import numpy as np
import pytest

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo_plugins.sounddevice.microphone import Microphone
from support.sound_servers import SIX, SIX_AUXILIARY, PipeWire, PipeWireAlone, PulseAudio

pytestmark = pytest.mark.parametrize("server", [PulseAudio, PipeWire, PipeWireAlone], indirect=True)


@pytest.fixture(autouse=True)
def started(server, monkeypatch):
    server.start()
    for name, value in server.client_env.items() - os.environ.items():
        monkeypatch.setenv(name, value)


def tones(count):
    """Channel n has a tone of 500 (n + 1) Hz."""
    return [0.1 * np.sin(np.arange(16000) * 2 * np.pi * (n + 1) / 32) for n in range(count)]


def tones_heard(server, count, device=None, output="air"):
    """The numbers of the tones in each channel."""
    with contextlib.closing(Microphone(Settings(device=device)).blocks()) as blocks:
        heard = [next(blocks)]
        player = threading.Thread(target=server.play, args=tones(count), kwargs={"output": output})
        player.start()
        while sum(block.samples.any() for block in heard) < 12:
            heard.append(next(blocks))
            assert len(heard) < 300
        assert 0 < time.monotonic() - heard[-1].captured < 2
        player.join()
    samples, rate = np.concatenate([block.samples for block in heard[-8:]]), heard[0].rate
    waves = np.exp(-2j * np.pi * 500 / rate * np.outer(range(1, count + 1), range(len(samples))))
    return [
        np.flatnonzero(row > 0.002).tolist() for row in np.abs(waves @ samples).T / len(samples)
    ]


@pytest.mark.parametrize("layout", ["mono", SIX, SIX_AUXILIARY], ids=["mono", "5.1", "auxiliary"])
def test_the_channels_of_an_array_keep_their_order(server, layout):
    server.plug(layout)
    count = layout.count(",") + 1
    assert tones_heard(server, count) == [[n] for n in range(count)]


@pytest.mark.parametrize("device", [None, "USB_ARRAY"])
def test_an_unplugged_microphone_is_not_replaced_by_the_loudspeaker(server, device):
    server.plug()
    blocks = Microphone(Settings(device=device)).blocks()
    next(blocks)
    server.unplug()
    with pytest.raises(KowairoError, match=r"gone|stalled"):
        [next(blocks) for _ in range(60)]
    with pytest.raises(KowairoError, match="plug it in"):
        next(Microphone(Settings(device=device)).blocks())
    server.plug()
    assert tones_heard(server, 2, device) == [[0], [1]]


def test_a_monitor_is_heard_if_it_is_named(server):
    server.plug()
    listed = {device["name"]: device for device in Microphone.devices()}
    assert listed["speaker.monitor"]["monitor"]
    assert [name for name, device in listed.items() if device["default"]] == ["usb_array"]
    assert tones_heard(server, 2, "speaker.monitor", output="speaker") == [[0], [1]]
