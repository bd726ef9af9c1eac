"""Real sound servers in a private folder, with virtual devices alone."""

import os
import subprocess
import time
from pathlib import Path

import numpy as np
import soxr

STEREO = "front-left,front-right"
SIX = "front-left,front-right,front-center,lfe,rear-left,rear-right"  # as USB arrays report
SIX_AUXILIARY = ",".join(f"aux{number}" for number in range(6))


class SoundServer:
    """It has a loudspeaker, "speaker". `plug` adds the microphone "usb_array"."""

    def __init__(self, folder):
        self.folder = Path(folder)
        folders = ("XDG_RUNTIME_DIR", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "HOME")
        self.env = {**os.environ, **dict.fromkeys(folders, folder)}
        self.env["PULSE_SERVER"] = f"unix:{folder}/pulse/native"
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self.env["DBUS_SYSTEM_BUS_ADDRESS"] = "disabled:"
        self.client_env = self.env
        self.processes = []

    def spawn(self, *command):
        self.processes.append(subprocess.Popen(command, env=self.env, stderr=subprocess.DEVNULL))

    def run(self, *command):
        """Run a command until it succeeds, since the server may still be starting."""
        deadline = time.monotonic() + 20
        while (result := subprocess.run(command, env=self.env, capture_output=True)).returncode:
            assert time.monotonic() < deadline, result.stderr
            time.sleep(0.05)
        return result.stdout.decode().strip()

    def load(self, module, *options):
        return self.run("pactl", "load-module", f"module-{module}", *options)

    def add_output(self, name, layout=STEREO):
        options = [f"channels={layout.count(',') + 1}", f"channel_map={layout}", "norewinds=1"]
        return self.load("null-sink", f"sink_name={name}", "rate=48000", *options)

    def plug(self, layout=STEREO):
        """What is played on the output "air" reaches the microphone."""
        self.layout, self.plugged = layout, [self.add_output("air", layout)]
        options = [f"channel_map={layout}", f"master_channel_map={layout}", "remix=no"]
        options += [f"channels={layout.count(',') + 1}", "master=air.monitor"]
        self.plugged.insert(0, self.load("remap-source", "source_name=usb_array", *options))
        self.run("pactl", "set-default-source", "usb_array")

    def unplug(self):
        for module in self.plugged:
            self.run("pactl", "unload-module", module)

    def play(self, *channels, output="air"):
        data = soxr.resample(np.stack(channels, 1), 16000, 48000).astype("<f4").tobytes()
        options = ["--raw", "--format=float32le", "--rate=48000", f"--channels={len(channels)}"]
        options += [f"--channel-map={self.layout if output == 'air' else STEREO}", "-d", output]
        subprocess.run(["pacat", *options], input=data, env=self.env, check=True)

    def kill(self):
        while self.processes:
            self.processes[-1].kill()
            self.processes.pop().wait()


class PulseAudio(SoundServer):
    programs = ("pulseaudio", "pactl")

    def start(self):
        options = ["-n", "--exit-idle-time=-1", "--use-pid-file=no"]
        self.spawn("pulseaudio", *options, "-L", "module-native-protocol-unix")
        self.add_output("speaker")


class PipeWire(SoundServer):
    programs = ("pipewire", "pipewire-pulse", "wireplumber", "pactl")

    def start(self):
        # These keep WirePlumber 0.4 and 0.5 away from the machine's real devices.
        for name, text in {
            "main.lua.d/90-enable-all.lua": 'load_module("metadata") device_defaults.enable()',
            "bluetooth.lua.d/90-enable-all.lua": "",
            "wireplumber.conf.d/virtual.conf": "wireplumber.profiles.main = { "
            "hardware.audio = disabled hardware.bluetooth = disabled "
            "hardware.video-capture = disabled }",
        }.items():
            (file := self.folder / "wireplumber" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        self.spawn("pipewire")
        self.run("pw-cli", "info", "0")
        self.spawn("wireplumber")
        self.spawn("pipewire-pulse")
        self.add_output("speaker")


class PipeWireAlone(PipeWire):
    """The test sets it up through its stand-in for PulseAudio, which Kowairo cannot reach."""

    def start(self):
        self.client_env = {**self.env, "PULSE_SERVER": f"unix:{self.folder}/nothing"}
        super().start()
