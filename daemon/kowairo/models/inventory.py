"""The list of an installed model's files, by which damage to them is found.

Reading a whole model would slow the start. A quick check therefore reads a few bytes of every
half megabyte, and reads a whole file only if it was written to since it was listed.
"""

import os
import zlib
from functools import partial
from pathlib import Path

import msgspec

from kowairo.errors import KowairoError
from kowairo.files import atomic_write

FILE = "inventory.json"

_FORMAT = 1
_STRIDE, _SAMPLE = 1 << 19, 512  # bytes


class ListedFile(msgspec.Struct):
    size: int
    modified_ns: int
    crc32: int
    sampled_crc32: int


class Inventory(msgspec.Struct):
    format: int
    model: str
    files: dict[str, ListedFile]


def write(folder: Path, model: str) -> None:
    """List every file of `folder` as it is now."""
    files = {
        str(file.relative_to(folder)): ListedFile(
            file.stat().st_size, file.stat().st_mtime_ns, _crc32(file), _sampled_crc32(file)
        )
        for file in sorted(folder.rglob("*"))
        if file.is_file() and file != folder / FILE
    }
    with atomic_write(folder / FILE, 0o644) as target:
        target.write(msgspec.json.encode(Inventory(_FORMAT, model, files)))


def read(folder: Path) -> Inventory | None:
    """The folder's inventory, or None if it has none that can be read."""
    try:
        inventory = msgspec.json.decode((folder / FILE).read_bytes(), type=Inventory)
    except (OSError, msgspec.DecodeError):
        return None
    return inventory if inventory.format == _FORMAT else None


def damaged_file(folder: Path, thorough: bool = False) -> str | None:
    """The name of a file that is missing or changed. Without an inventory, none is known."""
    inventory = read(folder)
    for name, listed in inventory.files.items() if inventory else ():
        try:
            if not _intact(folder / name, listed, thorough):
                return name
        except PermissionError as error:
            raise KowairoError(f"cannot read {folder / name}; check its permissions") from error
        except OSError:
            return name
    return None


def _intact(file: Path, listed: ListedFile, thorough: bool) -> bool:
    status = file.stat()
    if status.st_size != listed.size:
        return False
    if thorough or status.st_mtime_ns != listed.modified_ns:
        return _crc32(file) == listed.crc32
    return _sampled_crc32(file) == listed.sampled_crc32


def _crc32(file: Path) -> int:
    crc = 0
    with file.open("rb") as data:
        for block in iter(partial(data.read, _STRIDE), b""):
            crc = zlib.crc32(block, crc)
    return crc


def _sampled_crc32(file: Path) -> int:
    with file.open("rb") as data:
        offsets = range(0, file.stat().st_size, _STRIDE)
        return zlib.crc32(b"".join(os.pread(data.fileno(), _SAMPLE, at) for at in offsets))
