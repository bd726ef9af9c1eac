"""What the benchmarks share: corpora, scenes, and a daemon to watch."""

import argparse
import contextlib
import csv
import os
import resource
import socket
import subprocess
import sys
import time
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from kowairo.audio.conversion import read_audio
from kowairo.audio.utterances import whole_utterance
from kowairo.client import Subscriber
from kowairo.config import Settings
from kowairo.interfaces import RATE, Samples, load_plugin

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # for the peers too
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
    return [{**row, "path": str(corpus.resolve() / row["path"])} for row in chosen]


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


def cpu_seconds(process: psutil.Process) -> float:
    """Of a running process and its children."""
    return sum(sum(p.cpu_times()[:2]) for p in (process, *process.children(recursive=True)))


def pss_mb(process: psutil.Process) -> float:
    """Of a running process and its children.

    Libraries that this process has loaded too would be counted in part only, so its share of
    them is added back.
    """
    tree = [process, *process.children(recursive=True)]
    regions = [region for p in tree for region in p.memory_maps()]
    files: dict[str, int] = {}
    for region in regions:
        if region.path.startswith("/"):
            files[region.path] = max(files.get(region.path, 0), region.rss - region.anonymous)
    return (sum(region.anonymous for region in regions) + sum(files.values())) / 1e6


@dataclass(frozen=True)
class Run:
    output: str
    wall: float
    cpu: float
    pss_mb: float


def timed(command: list[str]) -> Run:
    """Run a command to its end. Its memory is sampled every two seconds."""
    before, began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.monotonic()
    peak, output = 0.0, None
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while output is None:
            try:
                output = process.communicate(timeout=2)[0]
            except subprocess.TimeoutExpired:
                with contextlib.suppress(psutil.Error):
                    peak = max(peak, pss_mb(psutil.Process(process.pid)))
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command[:5])
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return Run(output, time.monotonic() - began, cpu, peak)
