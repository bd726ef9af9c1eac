"""`kowairo demo`."""

import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kowairo.cli import options

if TYPE_CHECKING:
    from kowairo.interfaces import Samples

# Each line has its language, its words and the seconds of silence after it. The voices have one
# calm style, so the emotion stays near neutral.
_SCRIPT = (
    ("ja", "今日はいい天気ですね。", 1.2),
    ("ja", "この荷物を、", 0.8),  # This hesitation does not end the turn.
    ("ja", "会議室まで運んでください。", 1.2),
    ("ja", "5階に案内してください。", 1.2),
    ("ja", "止まって、そこは危ないですよ。", 1.2),
    ("en", "Thank you very much for your help.", 1.2),
)
_KEYWORDS = "止まって\n"
_INTENTS = """
language: ja
intents:
  Guide:
    data:
      - sentences: ["{floor}階に案内して"]
lists:
  floor:
    range: {from: 1, to: 20}
"""


@click.command("demo")
@options.once("--endpoint", metavar="EP", help="Publish here, for other subscribers to join.")
@options.as_json
def command(endpoint: str | None, as_json: bool) -> None:
    """Run the daemon on synthetic speech: a hesitation, a command, a keyword and English."""
    from kowairo.audio.wav import write_wav
    from kowairo.display.tail import tail
    from kowairo.processes import die_with_parent, python_module

    with tempfile.TemporaryDirectory(prefix="kowairo-") as folder:
        file, endpoint = Path(folder, "speech.wav"), endpoint or f"ipc://{folder}/events"
        write_wav(file, _speech())
        run = ["run", "--input", str(file), "--endpoint", endpoint, "--language", "ja,en"]
        for name, text in (("keywords", _KEYWORDS), ("intents", _INTENTS)):
            Path(folder, name).write_text(text, "utf-8")
            run += [f"--{name}", f"{folder}/{name}"]
        with (
            subprocess.Popen(
                [*python_module("kowairo"), *run, "--encoding", "utf-8"], preexec_fn=die_with_parent
            ) as daemon,
            contextlib.suppress(KeyboardInterrupt),
            contextlib.ExitStack() as stack,
        ):
            stack.callback(daemon.terminate)
            tail(endpoint, as_json=as_json, finished=lambda: daemon.poll() is not None)
    sys.exit(daemon.returncode)


def _speech() -> "Samples":
    """The script, spoken in a quiet room."""
    import numpy as np

    from kowairo.interfaces import RATE, load_plugin

    names = {"ja": "openjtalk", "en": "espeak"}
    voices = {code: load_plugin("synthesizers", name)(code) for code, name in names.items()}
    lines = [np.zeros(RATE // 2)]
    for language, text, pause in _SCRIPT:
        samples = voices[language].synthesize(text) / 2
        first, *_, last = np.flatnonzero(np.abs(samples) > 0.005)
        lines.append(np.pad(samples[first:last], (0, round(pause * RATE))))
    speech = np.concatenate(lines)
    return (speech + np.random.default_rng(0).normal(0, 3e-4, len(speech))).astype(np.float32)
