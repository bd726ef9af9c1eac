"""Opt-in recording of utterances, with a manifest that `train` and `evaluate` read."""

import contextlib
import csv
import io
import logging
import os
import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kowairo import paths, sandbox
from kowairo.audio.wav import write_wav
from kowairo.errors import KowairoError
from kowairo.events import UtteranceFinal
from kowairo.interfaces import Samples
from kowairo.tables import column_name
from kowairo.text import cell

log = logging.getLogger(__name__)

_FILLED = ("path", "speaker", "text", "language", "estimated_valence", "estimated_arousal")
"""The columns that the recorder fills in. A manifest that has them all is one of its own."""
_LABELS = ("emotion", "valence", "arousal")
"""The columns that a new manifest leaves empty, for people to fill in."""
_MOST_WAITING = 16
"""How many utterances may wait for a slow disk before further ones are left out."""
_OVERHEAD_BYTES = 256
"""An upper bound on a WAV header and a manifest row without its text."""


class Recorder:
    """Writes on a thread of its own. At the size limit it stops, and deletes nothing."""

    def __init__(self, folder: Path, limit_mb: int) -> None:
        if obstacle := sandbox.obstacle(folder, paths.data_dir()):
            raise KowairoError(f"cannot record in {folder}: {obstacle}")
        self._manifest = folder / "manifest.tsv"
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self._manifest.touch(0o600)
            self._manifest.read_text("utf-8")  # Rows in two encodings could not be read at all.
            _columns(self._manifest)
            used = sum(file.stat().st_size for file in folder.iterdir())
        except OSError as error:
            raise KowairoError(f"cannot record in {folder}: {error.strerror}") from error
        except UnicodeError as error:
            raise KowairoError(
                f"{self._manifest} is not UTF-8 text; save it as UTF-8 or record in an empty folder"
            ) from error
        self._room = limit_mb * 1_000_000 - used
        self._writer = ThreadPoolExecutor(1)
        self._slots = threading.Semaphore(_MOST_WAITING)
        self._lock = threading.Lock()
        self._counters = {"recorded": 0, "not_recorded": 0}
        self._full = self._failing = False

    @property
    def counters(self) -> dict[str, int]:
        """`recorded` and `not_recorded`, once they are above zero. Only whole writes count."""
        return {name: count for name, count in self._counters.items() if count}

    def record(self, samples: Samples, final: UtteranceFinal) -> None:
        """Keep an utterance. This returns at once, and a failure is counted and never raised."""
        size = 2 * len(samples) + len(final.text.encode()) + _OVERHEAD_BYTES
        with self._lock:
            if size > self._room and not self._full:
                self._full = True
                log.warning("the recordings have reached record_limit_mb; no more are kept")
            if self._full or not self._slots.acquire(blocking=False):
                self._counters["not_recorded"] += 1
                return
            self._room -= size
        self._writer.submit(self._write, samples, final, size)

    def close(self) -> None:
        """Wait until everything that was accepted has been written."""
        self._writer.shutdown()

    def _write(self, samples: Samples, final: UtteranceFinal, size: int) -> None:
        when = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(final.stamp))
        path = self._manifest.with_name(f"{when}-{secrets.token_hex(4)}.wav")
        words = cell(final.speaker or "unknown"), cell(final.text), final.language
        estimate = f"{final.valence:.3f}", f"{final.arousal:.3f}"
        row = (path.name, *words, *(estimate if final.emotion_confidence else ("", "")))
        written = False
        try:
            write_wav(path, samples)
            _append(self._manifest, dict(zip(_FILLED, row, strict=True)))
            written = True
        except (OSError, KowairoError) as error:
            if not self._failing:  # One line is enough for a disk that stays full for months.
                log.warning("cannot record: %s", error)
            with contextlib.suppress(OSError):
                path.unlink()
        finally:
            self._failing = not written
            with self._lock:
                self._counters["recorded" if written else "not_recorded"] += 1
                self._room += 0 if written else size
            self._slots.release()


def _columns(manifest: Path) -> list[str]:
    """The manifest's columns, which people may have added to or moved; none if it is empty."""
    with manifest.open(encoding="utf-8-sig", errors="replace") as file:
        header = file.readline()
    columns = [column_name(name.strip('"\n')) for name in header.split("\t")] if header else []
    if columns and not set(_FILLED) <= set(columns):
        raise KowairoError(f"{manifest} is another manifest; record in an empty folder")
    return columns


def _append(manifest: Path, row: dict[str, object]) -> None:
    """Add a row under the manifest's own columns. A write that fails leaves no half row."""
    manifest.touch(0o600)
    columns, text = _columns(manifest), io.StringIO()
    writer = csv.DictWriter(text, columns or _FILLED + _LABELS, delimiter="\t", lineterminator="\n")
    with manifest.open("a+b") as file:
        length = file.tell()
        if not columns:
            writer.writeheader()
        elif os.pread(file.fileno(), 1, length - 1) != b"\n":  # An editor may leave it off.
            text.write("\n")
    writer.writerow(row)
    try:
        with manifest.open("ab") as file:
            file.write(text.getvalue().encode())
    except OSError:
        os.truncate(manifest, length)
        raise
