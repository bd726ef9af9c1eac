"""Wall time of every command on a small and a large input, start-up included, with empty caches."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from benchmarks.common import KOWAIRO, arguments, daemon, rows, spoken, timed

from kowairo import paths
from kowairo.audio.wav import write_wav
from kowairo.interfaces import RATE
from kowairo.models import store


def show(title: str, *words: object) -> None:
    print(f"  {title:44} {timed([*KOWAIRO, *map(str, words)]).wall:6.2f} s", flush=True)


def manifest(file: Path, table: list[dict[str, str]]) -> Path:
    lines = ["\t".join(table[0]), *("\t".join(row.values()) for row in table)]
    file.write_text("\n".join(lines), encoding="utf-8")
    return file


def main(corpora: Path) -> None:
    print("Commands")
    whisper = store.pull("whisper-small")
    environment = dict(os.environ)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.setdefault("NUMBA_CACHE_DIR", str(paths.cache_dir() / "numba"))
        os.environ["XDG_DATA_HOME"] = name
        try:
            show(
                "models pull --from (a copy)", "models", "pull", "whisper-small", "--from", whisper
            )
            store.pull("jnas-mono", corpora.parent / "models" / "jnas-mono")
            light(corpora, folder)
            heavy(corpora, folder)
        finally:
            os.environ.clear()
            os.environ.update(environment)


def light(corpora: Path, folder: Path) -> None:
    speech = np.concatenate(spoken(rows(corpora / "commonvoice-ja", "test")[:20]))
    for words in (["--help"], ["models"], ["profiles"], ["devices"]):
        show(words[0], *words)
    show("keys", "keys", folder / "keys")
    for seconds in (3, 50):
        write_wav(file := folder / "clip.wav", speech[: seconds * RATE])
        show(f"analyze, {seconds} s", "analyze", file)
        show(f"explain, {seconds} s", "explain", file, "-o", folder / "why.png")
    show("doctor", "doctor", "--input", file)
    with daemon("--input", str(file)) as (process, subscriber):
        next(event for event in subscriber if getattr(event, "state", "") == "listening")
        endpoint = process.args[process.args.index("--endpoint") + 1]
        show("ctl status", "ctl", "status", "--endpoint", endpoint)
        began = time.monotonic()
        command = [*KOWAIRO, "tail", "--endpoint", endpoint]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as tail:
            tail.stdout.readline()
            tail.terminate()
            print(f"  {'tail, to its first line':44} {time.monotonic() - began:6.2f} s")


def heavy(corpora: Path, folder: Path) -> None:
    acted = rows(corpora / "crema-d")
    for size in (60, 600):
        file = manifest(folder / "acted.tsv", acted[:: len(acted) // size][:size])
        for command, *options in (
            ("train", "-o", folder / "model.safetensors"),
            ("evaluate",),
            ("search", "--folds", "5", "--no-nested"),
        ):
            os.environ["XDG_CACHE_HOME"] = tempfile.mkdtemp(dir=folder)
            show(f"{command}, {size} utterances", command, file, *options)
    read = rows(corpora / "commonvoice-ja", "train")
    for size in (12, 120):
        file = manifest(folder / "read.tsv", read[:size])
        show(f"enroll, {size} utterances", "enroll", f"reader{size}", "--manifest", file)
        show(f"adaptation, {size} utterances", "adaptation", file)


if __name__ == "__main__":
    main(arguments(__doc__).parse_args().corpora)
