"""The sources of PulseAudio, or of PipeWire's stand-in for it.

They are read through libpulse. Through ALSA's plugin, which cannot ask for a source's own order
of channels, the server would permute or mix those of an array.
"""

import ctypes
from typing import Any

from kowairo.errors import KowairoError
from kowairo_plugins.sounddevice.inputs import BLOCK_S, SERVER_RATE, Input, Read

_RECORD, _FLOAT32LE = 2, 5  # values of libpulse's enumerations
_MOST_CHANNELS = 32
_UNSET = 2**32 - 1
_RECHECK_S = 1.0  # an event that comes between two waits is not reported


class _SampleSpec(ctypes.Structure):
    _fields_ = (("format", ctypes.c_int), ("rate", ctypes.c_uint32), ("channels", ctypes.c_uint8))


class _ChannelMap(ctypes.Structure):
    _fields_ = (("channels", ctypes.c_uint8), ("positions", ctypes.c_int * _MOST_CHANNELS))


class PulseServer:
    """A connection to the user's server. Making one raises OSError if none runs."""

    def __init__(self) -> None:
        import pulsectl

        try:
            self._pulse = pulsectl.Pulse("kowairo", connect=False)
            self._pulse.connect(autospawn=False)
        except pulsectl.PulseError as error:
            raise OSError("no PulseAudio server answers") from error
        self._stop = pulsectl.PulseLoopStop

    def sources(self) -> list[Input]:
        default = self._pulse.server_info().default_source_name
        return [
            Input(
                source.index,
                source.name,
                source.channel_count,
                SERVER_RATE,
                source.name == default,
                source.description,
                monitor=source.monitor_of_sink != _UNSET,
            )
            for source in self._pulse.source_list()
        ]

    def wait_for_change(self) -> None:
        """Return when the sources or the default may have changed."""

        def stop(_: Any) -> None:
            raise self._stop

        self._pulse.event_callback_set(stop)
        self._pulse.event_mask_set("source", "server")
        self._pulse.event_listen(_RECHECK_S)

    def start(self, source: Input) -> Read:
        """Start to capture every channel of a source, in its own order."""
        library = ctypes.CDLL("libpulse-simple.so.0")
        library.pa_simple_new.restype = ctypes.c_void_p
        library.pa_simple_get_latency.restype = ctypes.c_uint64
        positions = self._pulse.source_info(source.index).channel_list_raw
        block = ctypes.create_string_buffer(source.block_bytes)
        stream = ctypes.c_void_p(
            library.pa_simple_new(
                None,
                b"kowairo",
                _RECORD,
                source.name.encode(),
                b"speech",
                ctypes.byref(_SampleSpec(_FLOAT32LE, source.rate, source.channels)),
                ctypes.byref(_ChannelMap(source.channels, tuple(positions))),
                (ctypes.c_uint32 * 5)(*[_UNSET] * 4, len(block)),  # the last is the block's size
                None,
            )
        )
        if not stream:
            raise KowairoError(f"the sound server refuses {source.name!r}; see its log")

        def read() -> tuple[bytes, float, bool]:
            if library.pa_simple_read(stream, block, ctypes.c_size_t(len(block)), None) < 0:
                raise OSError("the stream has ended")
            return block.raw, BLOCK_S + library.pa_simple_get_latency(stream, None) / 1e6, False

        return read
