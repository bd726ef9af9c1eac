"""Fetching a model's files, and checking them.

huggingface_hub is not used: it cannot fetch parts of a file, and knows only its own hub.
"""

import hashlib
import logging
import os
from pathlib import Path
from time import sleep
from typing import TYPE_CHECKING, Any

from kowairo.errors import KowairoError
from kowairo.models.recipe import Download

if TYPE_CHECKING:
    from requests import RequestException

log = logging.getLogger(__name__)

_HUB = "https://huggingface.co"
_BLOCK = 1 << 16
_TIMEOUT_S = 60
_WAITS_S = (1.0, 2.0, 4.0, 8.0, 15.0)  # before each new try, while no try brings any progress
_LONGEST_WAIT_S = 300  # the most that a server's Retry-After is granted
_TRANSIENT = (408, 429, 500, 502, 503, 504)
_PARTIAL, _PAST_THE_END = 206, 416
_LOGGED_BYTES = 100_000_000  # without a terminal, progress is logged in steps of this size


def fetch(name: str, download: Download, file: Path) -> None:
    """Write `download` of the model `name`, continuing from what `file` already holds.

    What lies between its spans is left as holes. After a failure, `file` is kept for the next
    try, unless its checksum is wrong.
    """
    resumed = file.exists()
    if resumed and _intact(file, download):
        return
    file.touch()
    _fetch_patiently(name, download, file)
    if not _intact(file, download):
        file.unlink()
        if not resumed:
            raise _wrong_checksum(download)
        fetch(name, download, file)  # the earlier part was damaged, or of another version


def check(file: Path, download: Download) -> None:
    """Raise unless `file` has the checksum of `download`."""
    if not _intact(file, download):
        raise _wrong_checksum(download)


def address(download: Download) -> str:
    """The URL of `download`, on the mirror that HF_ENDPOINT names if it is from Hugging Face."""
    mirror = os.environ.get("HF_ENDPOINT", "").strip().rstrip("/")
    if mirror and download.url.startswith(f"{_HUB}/"):
        return mirror + download.url.removeprefix(_HUB)
    return download.url


def _fetch_patiently(name: str, download: Download, file: Path) -> None:
    import requests
    from tqdm import tqdm

    waits, furthest = iter(_WAITS_S), file.stat().st_size
    with tqdm(desc=f"{name}: {download.name}", unit="B", unit_scale=True, disable=None) as bar:
        while True:
            try:
                return _fetch_the_rest(download, file, bar)
            except requests.RequestException as error:
                if (size := file.stat().st_size) > furthest:
                    waits, furthest = iter(_WAITS_S), size
                cause, least_wait = _diagnosis(error)
                wait = next(waits, None)
                if wait is None or least_wait is None:
                    raise KowairoError(
                        f"cannot download {address(download)} ({cause}); try again to continue, "
                        "set HF_ENDPOINT to a mirror, or fetch it elsewhere and run: "
                        f"kowairo models pull {name} --from FOLDER"
                    ) from error
                wait = max(wait, least_wait)
                log.warning("%s: %s; trying again in %g s", download.name, cause, wait)
                sleep(wait)


def _fetch_the_rest(download: Download, file: Path, bar: Any) -> None:
    """One try. The file is written from front to back, so its size says how far it got."""
    import requests

    size, received = file.stat().st_size, 0
    spans = [(max(start, size), end - 1) for start, end in download.spans if end > size]
    with file.open("r+b") as target:
        for first, last in spans if download.spans else [(size, "")]:
            headers = {"Range": f"bytes={first}-{last}", "Accept-Encoding": "identity"}
            url = address(download)
            with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT_S) as reply:
                if reply.status_code == _PAST_THE_END:
                    return
                reply.raise_for_status()
                whole = reply.status_code != _PARTIAL  # a proxy may ignore ranges
                target.truncate(target.seek(0 if whole else first))
                bar.reset(int(reply.headers.get("Content-Length", 0)) or None)
                for chunk in reply.iter_content(_BLOCK):
                    bar.update(target.write(chunk))
                    received += len(chunk)
                    if bar.disable and received % _LOGGED_BYTES < len(chunk):
                        log.info("%s: %d MB received", download.name, received // 10**6)
            if whole:
                return


def _diagnosis(error: "RequestException") -> tuple[str, float | None]:
    """What went wrong, and the least seconds to wait. None means that waiting cannot help."""
    from requests import exceptions

    if (reply := error.response) is not None:
        asked = reply.headers.get("Retry-After", "")
        wait = min(int(asked), _LONGEST_WAIT_S) if asked.isdecimal() else 0
        cause = f"HTTP {reply.status_code} {reply.reason}"
        return cause, wait if reply.status_code in _TRANSIENT else None
    if isinstance(error, ValueError):
        return "that is not a web address", None
    if isinstance(error, exceptions.SSLError) and "CERTIFICATE" in str(error):
        return "its certificate is not trusted; check the clock and REQUESTS_CA_BUNDLE", None
    if isinstance(error, exceptions.ChunkedEncodingError):
        return "the connection was dropped", 0
    return "no answer from the server", 0


def _intact(file: Path, download: Download) -> bool:
    algorithm, _, expected = download.checksum.partition(":")
    digest = hashlib.new(algorithm)
    with file.open("rb") as data:
        for start, end in download.spans or [(0, file.stat().st_size)]:
            data.seek(start)
            for at in range(start, end, _BLOCK):
                digest.update(data.read(min(_BLOCK, end - at)))
    return digest.hexdigest() == expected


def _wrong_checksum(download: Download) -> KowairoError:
    return KowairoError(f"{download.name} fails its checksum; fetch {address(download)} again")
