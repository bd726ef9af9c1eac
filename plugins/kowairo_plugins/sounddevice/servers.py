"""Choosing a source of a sound server, and staying on it.

When a microphone is unplugged, a server moves its listeners to the monitor of the loudspeaker
and makes that the default. The robot would then listen to itself.
"""

import contextlib
import os
from collections.abc import Sequence

from kowairo.errors import KowairoError
from kowairo_plugins.sounddevice.inputs import Input, named, plain
from kowairo_plugins.sounddevice.pipewire import PipeWireServer
from kowairo_plugins.sounddevice.pulse import PulseServer

Server = PulseServer | PipeWireServer

_ITS_DEFAULT = ("", "default", "pulse", "pipewire")  # the names that ALSA gives to a server
_HARDWARE = ("alsa_", "bluez_")  # how the names of real devices begin


def running() -> Server | None:
    """The user's sound server, if there is one."""
    for kind in (PulseServer, PipeWireServer):
        with contextlib.suppress(OSError):
            return kind()
    return None


def choose(sources: Sequence[Input], name: str) -> Input | None:
    """The source that `name` means, or None if it must be looked for among ALSA's devices."""
    if name not in _ITS_DEFAULT:
        return named(sources, name)
    if pinned := os.environ.get("PULSE_SOURCE") or os.environ.get("PIPEWIRE_NODE"):
        source = next((one for one in sources if pinned in (one.name, str(one.index))), None)
    else:
        usable = [one for one in sources if _is_microphone(one)]
        source = next((one for one in usable if one.default), next(iter(usable), None))
    if source is None:
        raise KowairoError(
            f"the sound server has no {pinned or 'microphone'}; plug it in, or to hear what is "
            "played, name a monitor from `kowairo devices` with --device"
        )
    return source


def _is_microphone(source: Input) -> bool:
    """The monitor of a virtual output that is called a microphone was made to be one."""
    virtual = not source.name.startswith(_HARDWARE)
    return not source.monitor or (source.default and virtual and "mic" in plain(source.name))
