"""What the benchmarks share: corpora, scenes, and a daemon to watch."""

import argparse
import contextlib
import csv
import socket
import subprocess
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kowairo.audio.conversion import read_audio
from kowairo.audio.cutter import whole_utterance
from kowairo.client import Subscriber
from kowairo.config import Settings
from kowairo.interfaces import RATE, Samples, load_plugin

KOWAIRO = [sys.executable, "-m", "kowairo"]


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", type=Path, help="holds commonvoice-ja/, noise/ and so on")
    return parser


def rows(corpus: Path, *splits: str) -> list[dict[str, str]]:
    """A manifest's rows of the given splits (or all), with whole paths."""
    with (corpus / "manifest.tsv").open(encoding="utf-8") as file:
        table = list(csv.DictReader(file, delimiter="\t"))
    chosen = [row for row in table if not splits or row["split"] in splits]
    return [{**row, "path": str(corpus / row["path"])} for row in chosen]


def spoken(table: list[dict[str, str]], level_db: float = -26) -> list[Samples]:
    """Each clip's analysed span, with its speech at one level."""
    detector = load_plugin("detectors", "silero")()
    found = (whole_utterance(read_audio(row["path"]), detector, Settings()) for row in table)
    return [u.samples * np.float32(10 ** ((level_db - u.level_db) / 20)) for u in found]


def hush(seconds: float, level_db: float = -70) -> Samples:
    noise = np.random.default_rng(0).normal(0, 10 ** (level_db / 20), round(seconds * RATE))
    return noise.astype(np.float32)


def in_turn(clips: list[Samples], gap: float, lead: float = 1.0) -> Samples:
    """Clips one after another in a quiet room."""
    pieces = [np.zeros(round(lead * RATE), np.float32)]
    pieces += [np.pad(clip, (0, round(gap * RATE))) for clip in clips]
    samples = np.concatenate(pieces)
    return samples + hush(len(samples) / RATE)


def letters(text: str) -> str:
    """What a character error rate compares."""
    normal = unicodedata.normalize("NFKC", text).lower()
    return "".join(c for c in normal if unicodedata.category(c)[0] in "LN")


@contextlib.contextmanager
def daemon(
    *options: str, command: list[str] | None = None, stdin: int | None = None
) -> Iterator[tuple["subprocess.Popen[bytes]", Subscriber]]:
    """`kowairo run` (or `command`) in another process, and a subscriber to it over TCP."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        endpoint = f"tcp://127.0.0.1:{free.getsockname()[1]}"
    line = [*(command or [*KOWAIRO, "run"]), "--endpoint", endpoint, *options]
    with Subscriber(endpoint) as subscriber, subprocess.Popen(line, stdin=stdin) as process:
        try:
            yield process, subscriber
        finally:
            process.terminate()
