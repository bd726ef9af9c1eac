"""Model files: safetensors, with the description as JSON in the header. Nothing is pickled."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from kowairo.emotion import features
from kowairo.emotion.arrays import Arrays, from_arrays, speech_head, to_arrays
from kowairo.emotion.model import Description, Model
from kowairo.errors import KowairoError
from kowairo.files import atomic_write, expanded
from kowairo.interfaces import Samples

FORMAT = 3
"""Format 2 has no classifier, fingerprints or checksums, and format 1 has no networks either."""
SHIPPED = ("default", "paper")
LARGEST = 256 << 20

_KEY = "kowairo.emotion"
_FIRST_WITH_CHECKSUMS = 3
_HOLE = bytes(1 << 18)  # no training gives this many zeros in a row


class _Header(msgspec.Struct):
    format: int
    description: msgspec.Raw
    checksums: dict[str, int] = {}
    """The CRC-32 of each array, so that a reader checks only those that it reads."""


def locate(name: str) -> Path:
    """The file of a shipped model, or `name` as a path."""
    if name in SHIPPED:
        return Path(__file__).with_name(f"{name}.safetensors")
    return expanded(name)


def save_model(model: Model, path: Path) -> None:
    """Write `model`, whole or not at all."""
    arrays = to_arrays(model)
    checksums = {name: zlib.crc32(array.data) for name, array in arrays.items()}
    header = _Header(FORMAT, msgspec.Raw(msgspec.json.encode(model.description)), checksums)
    with atomic_write(path) as file:
        file.write(save(arrays, {_KEY: msgspec.json.encode(header).decode()}))


def load_model(name: str) -> Model:
    """The shipped model called `name`, or the one in that file."""
    with _opened(name, lambda _: True) as (description, arrays):
        return from_arrays(description, arrays)


def load_front_end(name: str) -> tuple[features.Features, Samples | None, int]:
    """A model's features, its speech head and the width of its embedding, without the rest."""
    with _opened(name, ("speech", "plain.center").__contains__) as (description, arrays):
        return description.features, *speech_head(description, arrays)


@contextmanager
def feeding(name: str) -> Iterator[None]:
    """Name the model in the errors of the plugins that it needs."""
    try:
        yield
    except KowairoError as error:
        if type(error) is not KowairoError:  # a missing download, which the caller can fetch
            raise
        raise KowairoError(f"cannot feed the emotion model {name}: {error}") from error


@contextmanager
def _opened(name: str, wanted: Callable[[str], bool]) -> Iterator[tuple[Description, Arrays]]:
    """A file's description and some arrays. Faults within the block are blamed on the file."""
    path = locate(name)
    if not path.is_file():
        raise KowairoError(
            f"there is no emotion model {name!r}; give default, paper or a file from kowairo train"
        )
    if path.stat().st_size > LARGEST:
        raise KowairoError(f"{path} is over {LARGEST >> 20} MB, too large for an emotion model")
    try:
        with safe_open(path, "numpy") as file:
            header = msgspec.json.decode((file.metadata() or {})[_KEY], type=_Header)
            _check_version(path, header.format, 1, FORMAT)
            description = msgspec.json.decode(header.description, type=Description)
            _check_version(path, description.features.version, features.VERSION, features.VERSION)
            arrays = {key: file.get_tensor(key) for key in filter(wanted, file.keys())}
        for key, array in arrays.items():
            _check_whole(key, array, header)
        yield description, arrays
    except OSError as error:
        raise KowairoError(f"cannot read {path}: {error}; check its permissions") from error
    except (SafetensorError, msgspec.MsgspecError, KeyError, TypeError, ValueError) as error:
        remedy = "install Kowairo again" if name in SHIPPED else "restore it, or run kowairo train"
        raise KowairoError(
            f"{path} is damaged or not an emotion model ({str(error)[:100]!r}); {remedy}"
        ) from error


def _check_version(path: Path, found: int, oldest: int, latest: int) -> None:
    if found > latest:
        raise KowairoError(f"{path} was made by a later release of Kowairo; upgrade to use it")
    if found < oldest:
        raise KowairoError(f"{path} is of a version that this release cannot feed; train it again")


def _check_whole(key: str, array: NDArray[Any], header: _Header) -> None:
    if header.format < _FIRST_WITH_CHECKSUMS:
        if _HOLE in array.tobytes():
            raise ValueError(f"a part of {key} is blank")
    elif zlib.crc32(array.data) != header.checksums[key]:
        raise ValueError(f"{key} does not match its checksum")
