"""The feature cache: a small file for each result, named after all that went into it."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from fnmatch import fnmatch
from functools import cache, lru_cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import joblib
import msgspec
import numpy as np

from kowairo import paths
from kowairo.files import atomic_write, expanded
from kowairo.interfaces import Kind, plugins

log = logging.getLogger(__name__)
_Value = TypeVar("_Value")

_LIBRARIES = ("kowairo", "av", "onnxruntime", "espeakng-loader", "pyopenjtalk-plus", "soxr", "vosk")
_PLUGIN_KINDS: tuple[Kind, ...] = (
    *("detectors", "recognizers", "readers", "synthesizers", "embedders"),
)
_CHANGES = ("augmentation", "channels", "degradation", "rooms")
"""The modules of `training.corpora` that alter a recording."""
_ESTIMATION = ("arrays", "classifier", "labels", "model", "network")
"""The modules of `emotion` that work on features which have been measured already."""
_NO_INFLUENCE = (
    *("cli/*", "client/*", "display/*", "service/*", "emotion/*.safetensors"),
    *("training/evaluation/*", "training/emotion/*", "training/commands/*", "training/speakers/*"),
    *(f"emotion/{name}.py" for name in _ESTIMATION),
    *(f"training/corpora/{name}.py" for name in _CHANGES),
)
"""The parts of Kowairo that cannot change the measurement of an unaltered recording."""


def folder() -> Path:
    return paths.cache_dir() / "training"


def content(name: str | Path | None) -> object:
    """What stands for a file's or a folder's content in a key. Other names stand for themselves."""
    path = expanded(name or "\0")
    if path.is_dir():
        return [content(file) for file in sorted(path.rglob("*")) if file.is_file()]
    if path.is_file():
        status = path.stat()
        return _digest(path.resolve(), status.st_size, status.st_ctime_ns)
    return name


@lru_cache(256)
def _digest(path: Path, *_status: int) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


@cache
def _versions() -> list[str]:
    return [version(library) for library in _LIBRARIES]


@cache
def source_code() -> list[object]:
    """The code and data behind a measurement, which can change without a new release."""
    found = _package_content(Path(paths.__file__).parent, _NO_INFLUENCE)
    modules = {point.module for kind in _PLUGIN_KINDS for point in plugins(kind).values()}
    for name in sorted({module.partition(".")[0] for module in modules}):
        if spec := find_spec(name):
            for location in spec.submodule_search_locations or ():
                found += _package_content(Path(location))
            found.append(content(spec.origin))
    return found


@cache
def change_code() -> list[object]:
    """The further code behind the measurement of a recording that was altered."""
    return [content(Path(__file__).parent / "corpora" / f"{name}.py") for name in _CHANGES]


def _package_content(package: Path, ignored: Sequence[str] = ()) -> list[object]:
    return [
        content(file)
        for file in sorted(package.rglob("*"))
        if file.is_file()
        and not any(
            fnmatch(file.relative_to(package).as_posix(), pattern)
            for pattern in ("*__pycache__/*", *ignored)
        )
    ]


def key(*inputs: object) -> str:
    """The name of a result that depends on `inputs` and on the installed releases."""
    return joblib.hash((_versions(), inputs), "sha1")


def load(name: str, kind: type[_Value]) -> _Value | None:
    """The dataclass that was stored under `name`; None if it is absent or damaged."""
    try:
        data = (folder() / name[:2] / name).read_bytes()
        return msgspec.msgpack.decode(data, type=kind, dec_hook=_array)
    except (OSError, msgspec.MsgspecError):
        return None


def store(name: str, value: object) -> None:
    """Keep a dataclass, for this user's eyes only. Without room for it, work goes on."""
    try:
        with atomic_write(folder() / name[:2] / name, 0o600) as file:
            file.write(msgspec.msgpack.encode(value, enc_hook=_packed))
    except OSError as error:
        _warn_once(error.strerror)


@cache
def _warn_once(reason: str) -> None:
    log.warning("cannot keep features in %s (%s), so a rerun starts afresh", folder(), reason)


def _packed(array: Any) -> Mapping[str, Any]:
    return {"shape": array.shape, "type": array.dtype.str, "data": array.tobytes()}


def _array(_: type, packed: Mapping[str, Any]) -> Any:
    return np.frombuffer(packed["data"], packed["type"]).reshape(packed["shape"])
