"""ALSA's devices, through PortAudio."""

from dataclasses import replace
from typing import Any

from kowairo.errors import KowairoError
from kowairo_plugins.sounddevice import cards
from kowairo_plugins.sounddevice.inputs import Input, Read, check_channel, named

_ANY_COUNT = 32  # an ALSA plugin offers this many channels or more, whatever the microphone has
_BUFFER_S = 0.25  # this costs no delay, since each block is read as soon as it is complete


def _library() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise KowairoError(
            "PortAudio is not installed; run: sudo apt install libportaudio2"
        ) from error
    return sounddevice


def inputs() -> list[Input]:
    """The devices that can be opened now. A busy card is not among them."""
    sounddevice = _library()
    return [
        Input(
            device["index"],
            device["name"],
            device["max_input_channels"],
            round(device["default_samplerate"]),
            default=device["index"] == sounddevice.default.device[0],
        )
        for device in sounddevice.query_devices()
        if device["max_input_channels"]
    ]


def choose(name: str, channel: int) -> Input:
    """The device with this index or name, or the default, with the channels to ask it for."""
    devices = inputs()
    exact = (one for one in devices if (name == str(one.index) if name else one.default))
    device = next(exact, None) or (named(devices, name) if name else next(iter(devices), None))
    if device is None:
        missing = f"no microphone is called {name!r}" if name else "there is no microphone"
        missing += "; plug it in, or choose one from: kowairo devices"
        raise KowairoError(next(iter(cards.obstacles(name)), missing))
    check_channel(device, channel)
    if device.channels >= _ANY_COUNT and "hw:" not in device.name:
        # Asked for fewer than the microphone has, the plugin would mix the others in.
        return replace(device, channels=max(8, channel + 1))
    return device


def start(device: Input) -> Read:
    """Open a device, and start to capture."""
    sounddevice, frames = _library(), device.block_frames
    try:
        stream = sounddevice.RawInputStream(
            device.rate, frames, device.index, device.channels, "float32", _BUFFER_S
        )
        stream.start()
    except sounddevice.PortAudioError as error:
        advice = "if another program holds it, stop that program or use --device pulse"
        raise KowairoError(f"cannot open the microphone: {error.args[0]}; {advice}") from error

    def read() -> tuple[bytes, float, bool]:
        data, lost = stream.read(frames)
        return bytes(data), (frames + stream.read_available) / device.rate, lost

    return read
