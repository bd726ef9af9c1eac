"""Opt-in recording of utterances, with a manifest that `train` and `evaluate` read."""

import csv
import logging
import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kowairo.audio.wav import write_wav
from kowairo.errors import KowairoError
from kowairo.interfaces import Samples
from kowairo.service.scheduling.utterance_queue import PendingUtterance
from kowairo.text import cell

log = logging.getLogger(__name__)

_COLUMNS = ("path", "speaker", "text", "language", "estimated_valence", "estimated_arousal")
_QUEUE = 16


class Recorder:
    """Writes on a thread of its own. At the size limit it stops, and deletes nothing."""

    def __init__(self, folder: Path, limit_mb: int) -> None:
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self._manifest = folder / "manifest.tsv"
            self._manifest.touch(0o600)
            with self._manifest.open(encoding="utf-8", errors="replace") as file:
                header = file.readline().split()
            used = sum(file.stat().st_size for file in folder.iterdir())
        except OSError as error:
            raise KowairoError(f"cannot record in {folder}: {error.strerror}") from error
        if header and header != list(_COLUMNS):
            raise KowairoError(f"{self._manifest} is another manifest; record in an empty folder")
        self._room = limit_mb * 1_000_000 - used
        self._writer = ThreadPoolExecutor(1)
        self._slots = threading.Semaphore(_QUEUE)
        self._full = False

    def record(self, entry: PendingUtterance, language: str) -> bool:
        """Keep an utterance that got its finals. False if it had to be left out."""
        analysis = entry.analysis
        assert analysis and analysis.recognition and analysis.emotion
        heard, emotion = analysis.recognition, analysis.emotion
        size = 2 * len(analysis.samples) + len(heard.text.encode()) + 256
        if size > self._room and not self._full:
            self._full = True
            log.warning("the recordings have reached record_limit_mb; no more are kept")
        if self._full or not self._slots.acquire(blocking=False):
            return False
        self._room -= size
        when = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(entry.common["stamp"]))
        name = f"{when}-{secrets.token_hex(4)}.wav"
        estimate = f"{emotion.valence:.3f}", f"{emotion.arousal:.3f}"
        row = (name, cell(heard.speaker or "unknown"), cell(heard.text), language, *estimate)
        self._writer.submit(self._write, name, analysis.samples, row)
        return True

    def close(self) -> None:
        self._writer.shutdown()

    def _write(self, name: str, samples: Samples, row: tuple[object, ...]) -> None:
        try:
            write_wav(self._manifest.with_name(name), samples)
            with self._manifest.open("a", encoding="utf-8", newline="") as table:
                rows = [row] if table.tell() else [_COLUMNS, row]
                csv.writer(table, delimiter="\t", lineterminator="\n").writerows(rows)
        except OSError as error:
            log.warning("cannot record: %s", error)
        finally:
            self._slots.release()
