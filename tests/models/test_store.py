import hashlib
import http.server
import io
import threading
import zipfile
from dataclasses import replace

import pytest

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.models import store
from kowairo.models.download import check, fetch
from kowairo.models.recipe import Download
from kowairo_plugins import vosk

NAME = "vosk-model-test"


def archive():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as contents:
        contents.writestr(f"{NAME}/am/final.mdl", "weights")
        contents.writestr("../../../escaped", "outside")
    return data.getvalue()


@pytest.fixture
def origin(monkeypatch, tmp_path):
    """vosk-en, moved to a local server whose `body` a test can spoil."""
    whole = archive()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(whole)))
            self.end_headers()
            self.wfile.write(server.body)

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body = server.whole = whole
        url = f"http://127.0.0.1:{server.server_port}/{NAME}.zip"
        download = Download(url, f"sha256:{hashlib.sha256(whole).hexdigest()}")
        monkeypatch.setattr(vosk, "ENGLISH", replace(vosk.ENGLISH, downloads=(download,)))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_the_first_use_downloads_and_later_ones_do_not(origin, tmp_path):
    for _ in range(2):
        folder = store.with_models(lambda: store.locate("vosk-en"), Settings())
        assert (folder / "am/final.mdl").read_text() == "weights"
        origin.body = b""
    assert all(folder in path.parents for path in tmp_path.rglob("escaped"))


@pytest.mark.parametrize("fault", ["cannot download", "fails its checksum"])
def test_a_broken_download_leaves_nothing_and_can_be_repeated(origin, fault):
    origin.body = origin.whole[:50] if fault == "cannot download" else origin.whole[::-1]
    with pytest.raises(KowairoError, match=fault):
        store.pull("vosk-en")
    assert not [path for path in store.folder("").iterdir() if path.is_dir()]
    origin.body = origin.whole
    assert (store.pull("vosk-en") / "am").is_dir()


def test_offline_names_the_command(origin):
    with pytest.raises(KowairoError, match="kowairo models pull vosk-en"):
        store.with_models(lambda: store.locate("vosk-en"), Settings(offline=True))


def test_a_folder_may_hold_the_download_or_an_installed_copy(origin, tmp_path):
    origin.body = b""
    (tmp_path / f"{NAME}.zip").write_bytes(origin.whole)
    stick = tmp_path / "stick"
    stick.mkdir()
    store.pull("vosk-en", tmp_path).rename(stick / "vosk-en")
    assert (store.pull("vosk-en", stick) / "am/final.mdl").is_file()
    with pytest.raises(KowairoError, match=f"needs {NAME}.zip"):
        store.pull("vosk-en", stick / "vosk-en" / "am")
    assert (store.locate("vosk-en") / "am/final.mdl").is_file()


@pytest.mark.parametrize("ranges", [True, False], ids=["ranges", "a proxy that ignores them"])
def test_only_the_needed_spans_are_fetched(tmp_path, ranges):
    whole, spans, sent = bytes(range(1, 201)), ((0, 10), (90, 120), (199, 200)), []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
            sent.append(whole[first : last + 1] if ranges else whole)
            self.send_response(206 if ranges else 200)
            self.end_headers()
            self.wfile.write(sent[-1])

    needed = b"".join(whole[start:end] for start, end in spans)
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/weights"
        download = Download(url, f"sha256:{hashlib.sha256(needed).hexdigest()}", spans)
        fetch("weights", download, file := tmp_path / "weights")
        server.shutdown()
    assert b"".join(sent) == (needed if ranges else whole)
    assert file.read_bytes()[90:120] == whole[90:120]
    assert file.stat().st_size == len(whole)
    file.write_bytes(whole[:100] + b"\0" + whole[101:])
    with pytest.raises(KowairoError, match="fails its checksum"):
        check(file, download)
