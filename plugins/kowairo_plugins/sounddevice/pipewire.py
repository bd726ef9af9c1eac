"""The sources of a PipeWire that runs without its stand-in for PulseAudio.

They are read through its own tools, since its ALSA plugin permutes the channels of an array.
"""

import json
import subprocess
import threading
from typing import Any

from kowairo.processes import die_with_parent
from kowairo_plugins.sounddevice.inputs import BLOCK_S, SERVER_RATE, Input, Read

_MONITOR = ".monitor"


class PipeWireServer:
    """The user's server as pw-dump describes it. Making one raises OSError if none runs."""

    def __init__(self) -> None:
        dump = subprocess.run(["pw-dump"], capture_output=True, check=False)
        if dump.returncode:
            raise OSError("no PipeWire server answers")
        self._objects: list[Any] = json.JSONDecoder().raw_decode(dump.stdout.decode())[0]

    def sources(self) -> list[Input]:
        default = [
            entry["value"]["name"]
            for item in self._objects
            for entry in item.get("metadata") or ()
            if entry["key"] == "default.audio.source"
        ]
        return [
            Input(
                index,
                node["node.name"] + _MONITOR * monitor,
                len(self._positions(index)),
                SERVER_RATE,
                node["node.name"] in default,
                node.get("node.description", ""),
                monitor,
            )
            for index, node in self._properties("Node")
            if (monitor := node.get("media.class") == "Audio/Sink")
            or node.get("media.class", "").startswith("Audio/Source")
        ]

    def wait_for_change(self) -> None:
        """Never returns: the stream is not moved when its source goes, but stalls."""
        threading.Event().wait()

    def start(self, source: Input) -> Read:
        """Start to capture every channel of a source, in its own order."""
        properties = {
            "node.name": "kowairo",
            "node.dont-reconnect": True,
            "node.dont-fallback": True,
            "stream.capture.sink": source.monitor,
        }
        usage = subprocess.run(["pw-record", "--help"], capture_output=True, check=False).stdout
        command = [
            "pw-record",
            *["--raw"] * (b"--raw" in usage),  # older versions write no header anyway
            f"--target={source.name.removesuffix(_MONITOR * source.monitor)}",
            f"--properties={json.dumps(properties)}",
            f"--channels={source.channels}",
            f"--channel-map={','.join(self._positions(source.index))}",
            *(f"--rate={source.rate}", "--format=f32", f"--latency={source.block_frames}", "-"),
        ]
        recorder = subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=die_with_parent)

        def read() -> tuple[bytes, float, bool]:
            assert recorder.stdout
            if len(data := recorder.stdout.read(source.block_bytes)) < source.block_bytes:
                raise OSError("the stream has ended")
            return data, BLOCK_S, False

        return read

    def _positions(self, node: int) -> list[str]:
        ports = (port for _, port in self._properties("Port") if port["node.id"] == node)
        return [
            port.get("audio.channel", "UNK") for port in ports if port["port.direction"] == "out"
        ]

    def _properties(self, kind: str) -> list[tuple[int, dict[str, Any]]]:
        objects = (item for item in self._objects if item.get("type", "").endswith(f":{kind}"))
        return [(item["id"], item["info"]["props"]) for item in objects]
