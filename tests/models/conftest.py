import hashlib
import http.server
import io
import random
import re
import threading
import zipfile
from dataclasses import replace

import pytest

from kowairo.models import download
from kowairo.models.recipe import Download
from kowairo_plugins import vosk


class Origin(http.server.HTTPServer):
    """Serves `body`. Each request takes the next of `faults`: a status, or bytes to stop after."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), OriginHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.body, self.ranges, self.faults = b"", True, []
        self.paths, self.sent, self.waits = [], 0, []

    def offer(self, body, url=None, spans=()):
        self.body = body
        needed = b"".join(body[start:end] for start, end in spans) or body
        checksum = f"sha256:{hashlib.sha256(needed).hexdigest()}"
        return Download(url or f"{self.url}/weights", checksum, spans)


class OriginHandler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        origin = self.server
        origin.paths.append(self.path)
        fault = origin.faults.pop(0) if origin.faults else None
        first, last = re.findall(r"(\d+)-(\d*)", self.headers["Range"])[0]
        part = origin.body[int(first) : int(last or len(origin.body)) + 1]
        status, part = (206 if part else 416, part) if origin.ranges else (200, origin.body)
        if isinstance(fault, http.HTTPStatus):
            status, part = fault, b""
        self.send_response(status)
        self.send_header("Content-Length", str(len(part)))
        if status == 429:
            self.send_header("Retry-After", "42")
        self.end_headers()
        origin.sent += len(part[:fault])
        self.wfile.write(part[:fault])

    def log_message(self, *_):
        pass


@pytest.fixture
def origin(monkeypatch, tmp_path):
    """A local server, and an empty store. Waits between tries are noted instead of waited."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    with Origin() as server:
        monkeypatch.setattr(download, "sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def archive(origin, monkeypatch):
    """The download of vosk-en, which is replaced by a small archive on the local server."""
    name, data = vosk.ENGLISH.downloads[0].name, io.BytesIO()
    with zipfile.ZipFile(data, "w") as contents:
        contents.writestr(f"{name[:-4]}/am/final.mdl", random.Random(0).randbytes(3 << 20))
        contents.writestr("../../../escaped", "outside")
    offered = origin.offer(data.getvalue(), f"{origin.url}/{name}")
    monkeypatch.setattr(vosk, "ENGLISH", replace(vosk.ENGLISH, downloads=(offered,)))
    return offered
