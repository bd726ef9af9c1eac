"""`kowairo demo`."""

import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from kowairo.cli import options

# Words, speed and gain. The voice has one calm style, so the emotion stays near neutral.
_SCRIPT = (
    ("今日はいい天気ですね。", 1.0, 0.5),
    ("止まって！", 1.1, 0.9),
    ("会議室まで案内してもらえますか。", 1.0, 0.5),
    ("どうもありがとうございました。", 0.9, 0.4),
)


@click.command("demo")
@click.option("--endpoint", metavar="EP", help="Publish here, for other subscribers to join.")
@options.as_json
def command(endpoint: str | None, as_json: bool) -> None:
    """Run the daemon and tail on synthetic Japanese speech."""
    import numpy as np

    from kowairo.audio.wav import write_wav
    from kowairo.display.tail import tail
    from kowairo.interfaces import RATE, load_plugin
    from kowairo.processes import die_with_parent, python_module

    voice = load_plugin("synthesizers", "openjtalk")("ja")
    lines = [
        np.pad(voice.synthesize(text, speed) * gain, RATE // 4) for text, speed, gain in _SCRIPT
    ]
    speech = np.concatenate(lines)
    speech += np.random.default_rng(0).normal(0, 3e-4, len(speech))  # a quiet room
    with tempfile.TemporaryDirectory(prefix="kowairo-") as folder:
        file, endpoint = Path(folder, "speech.wav"), endpoint or f"ipc://{folder}/events"
        write_wav(file, speech)
        run = ["run", "--input", str(file), "--endpoint", endpoint, "--language", "ja"]
        with (
            subprocess.Popen(
                [*python_module("kowairo"), *run], preexec_fn=die_with_parent
            ) as daemon,
            contextlib.suppress(KeyboardInterrupt),
            contextlib.ExitStack() as stack,
        ):
            stack.callback(daemon.terminate)
            tail(endpoint, as_json=as_json, finished=lambda: daemon.poll() is not None)
    sys.exit(daemon.returncode)
