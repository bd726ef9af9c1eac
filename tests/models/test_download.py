import random
from http import HTTPStatus

import pytest

from kowairo.errors import KowairoError
from kowairo.models.download import check, fetch

BODY = random.Random(0).randbytes(1 << 20)
SPANS = ((0, 10), (300_000, 700_000), (len(BODY) - 8, len(BODY)))
STEP = 1 << 17


def test_it_waits_as_the_server_asks_and_continues_after_every_drop(origin, tmp_path, caplog):
    origin.faults = [HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, *[STEP] * 7]
    fetch("model", origin.offer(BODY), tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == BODY
    assert origin.sent == len(BODY)
    assert origin.waits[0] == 42
    assert "429 Too Many Requests" in caplog.text


@pytest.mark.parametrize(("status", "tries"), [(HTTPStatus(403), 1), (HTTPStatus(503), 6)])
def test_a_lasting_failure_names_the_status(origin, tmp_path, status, tries):
    origin.faults = [status] * 20
    with pytest.raises(KowairoError, match=f"HTTP {status.value} {status.phrase}.*--from"):
        fetch("model", origin.offer(BODY), tmp_path / "file")
    assert len(origin.paths) == tries


@pytest.mark.parametrize("ranges", [True, False], ids=["ranges", "a proxy that ignores them"])
@pytest.mark.parametrize("drops", [0, 3])
def test_only_the_needed_spans_are_fetched(origin, tmp_path, ranges, drops):
    origin.ranges, origin.faults = ranges, [STEP] * drops
    download = origin.offer(BODY, spans=SPANS)
    fetch("model", download, file := tmp_path / "file")
    assert origin.sent == (400_018 if ranges else len(BODY) + drops * STEP)
    assert file.read_bytes()[300_000:700_000] == BODY[300_000:700_000]
    assert file.stat().st_size == len(BODY)
    file.write_bytes(BODY[:400_000] + b"x" + BODY[400_001:])
    with pytest.raises(KowairoError, match="fails its checksum"):
        check(file, download)


@pytest.mark.parametrize("size", [1000, len(BODY), 2 * len(BODY)])
def test_a_damaged_earlier_part_is_fetched_again(origin, tmp_path, size):
    (tmp_path / "file").write_bytes(bytes(size))
    fetch("model", origin.offer(BODY), tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == BODY


def test_hf_endpoint_names_a_mirror_of_hugging_face_alone(origin, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", f"{origin.url}/mirror/")
    fetch("model", origin.offer(BODY, "https://huggingface.co/a/b"), tmp_path / "hub")
    fetch("model", origin.offer(BODY), tmp_path / "other")
    assert origin.paths == ["/mirror/a/b", "/weights"]
