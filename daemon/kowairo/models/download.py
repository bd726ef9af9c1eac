"""Fetching a model's files, and checking them."""

import hashlib
from pathlib import Path

from kowairo.errors import KowairoError
from kowairo.models.recipe import Download

_BLOCK = 1 << 20


def fetch(name: str, download: Download, file: Path) -> None:
    """Write `download` of the model `name`. What lies between its spans is left as holes."""
    import requests
    from tqdm import tqdm

    parts = [(start, {"Range": f"bytes={start}-{end - 1}"}) for start, end in download.spans]
    size = sum(end - start for start, end in download.spans)
    try:
        with file.open("wb") as target, tqdm(desc=name, unit="B", unit_scale=True) as bar:
            for start, headers in parts or [(0, {})]:
                with requests.get(download.url, headers=headers, stream=True, timeout=60) as reply:
                    reply.raise_for_status()
                    whole = reply.status_code != requests.codes.partial_content
                    bar.total = int(reply.headers.get("Content-Length", 0)) if whole else size
                    target.seek(0 if whole else start)
                    for chunk in reply.iter_content(_BLOCK):
                        bar.update(target.write(chunk))
                if whole:  # a proxy may ignore ranges
                    break
    except requests.RequestException as error:
        raise KowairoError(
            f"cannot download {download.url} ({type(error).__name__}); check the network, or "
            f"fetch it elsewhere and run: kowairo models pull {name} --from FOLDER"
        ) from error
    check(file, download)


def check(file: Path, download: Download) -> None:
    """Raise unless `file` has the checksum of `download`."""
    algorithm, _, expected = download.checksum.partition(":")
    digest = hashlib.new(algorithm)
    with file.open("rb") as data:
        for start, end in download.spans or [(0, file.stat().st_size)]:
            data.seek(start)
            for at in range(start, end, _BLOCK):
                digest.update(data.read(min(_BLOCK, end - at)))
    if digest.hexdigest() != expected:
        raise KowairoError(f"{download.name} fails its checksum; fetch {download.url} again")
