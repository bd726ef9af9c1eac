"""Model files: safetensors, with the description as JSON in the header. Nothing is pickled."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from kowairo.emotion import features
from kowairo.emotion.estimator import GRID, Estimator, Space
from kowairo.emotion.model import Description, Model
from kowairo.emotion.network import Weights, shapes
from kowairo.errors import KowairoError
from kowairo.files import atomic_write
from kowairo.interfaces import Samples

FORMAT = 2
"""Format 1 is the same without networks."""
SHIPPED = ("default", "paper")
LARGEST = 256 << 20

_KEY = "kowairo.emotion"
_Arrays = dict[str, NDArray[Any]]


class _Header(msgspec.Struct):
    format: int
    description: msgspec.Raw


def locate(name: str) -> Path:
    """The file of a shipped model, or `name` as a path."""
    if name in SHIPPED:
        return Path(__file__).with_name(f"{name}.safetensors")
    return Path(name).expanduser()


def save_model(model: Model, path: Path) -> None:
    """Write `model`, whole or not at all."""
    arrays: dict[str, Any] = {"speech": model.speech}
    for name, estimator in (("normalized", model.normalized), ("plain", model.plain)):
        parts = {**vars(estimator.space), **vars(estimator)}
        arrays |= {f"{name}.{part}": parts[part] for part in _PARTS}
    for part in _NETWORK_PARTS if model.plain.networks else ():
        arrays[f"networks.{part}"] = [network[part] for network in model.plain.networks]
    tensors = {
        name: np.array(value, _TYPES.get(name.partition(".")[2], np.float32), order="C", ndmin=1)
        for name, value in arrays.items()
        if value is not None
    }
    header = _Header(FORMAT, msgspec.Raw(msgspec.json.encode(model.description)))
    with atomic_write(path) as file:
        file.write(save(tensors, {_KEY: msgspec.json.encode(header).decode()}))


def load_model(name: str) -> Model:
    """The shipped model called `name`, or the one in that file."""
    with _opened(name) as (description, file):
        names = file.keys()
        return _model(description, {name: file.get_tensor(name) for name in names})


def load_front_end(name: str) -> tuple[features.Features, Samples | None, int]:
    """A model's features, its speech head and the width of its embedding, without the rest."""
    with _opened(name) as (description, file):
        names = file.keys()
        width = len(file.get_tensor("plain.center")) - features.PROSODY_SIZE
        head = file.get_tensor("speech") if "speech" in names else None
        if head is not None and head.shape != (width + 1,):
            raise ValueError("its arrays do not fit its features")
        return description.features, head, width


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
def _opened(name: str) -> Iterator[tuple[Description, Any]]:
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
            _check_version(path, header.format, FORMAT)
            description = msgspec.json.decode(header.description, type=Description)
            _check_version(path, description.features.version, features.VERSION)
            yield description, file
    except OSError as error:
        raise KowairoError(f"cannot read {path}: {error}; check its permissions") from error
    except (SafetensorError, msgspec.MsgspecError, KeyError, TypeError, ValueError) as error:
        raise KowairoError(
            f"{path} is damaged or not an emotion model ({str(error)[:100]!r}); "
            "make one with kowairo train"
        ) from error


_PARTS = (
    *("center", "scale", "basis", "support", "step", "gamma"),
    *("coefficients", "intercepts", "error_weights", "network_gains"),
)
_NETWORK_PARTS = tuple(shapes(0, 0, 0))
_TYPES = {"support": np.int8, **dict.fromkeys(("basis", "input", "context"), np.float16)}
"""Of the arrays that are not single precision."""


def _check_version(path: Path, found: int, latest: int) -> None:
    if not 1 <= found <= latest:
        raise KowairoError(f"{path} was made by a later release of Kowairo; upgrade to use it")


def _model(description: Description, arrays: _Arrays) -> Model:
    if not all((np.abs(array, dtype=np.float64) < 1e16).all() for array in arrays.values()):
        raise ValueError("it holds numbers that are out of range")
    embedded = len(arrays["plain.center"]) - features.PROSODY_SIZE
    speech = arrays.get("speech")
    if (
        len(arrays["normalized.center"]) != len(arrays["plain.center"])
        or not (embedded > 0 if description.features.embedder else embedded == 0)
        or (speech is not None and speech.shape != (embedded + 1,))
    ):
        raise ValueError("its arrays do not fit its features")
    networks = _networks(arrays, description.fitting.networks, embedded)
    normalized, plain = (_estimator(arrays, name, networks) for name in ("normalized", "plain"))
    return Model(description, normalized, plain, speech)


def _part(arrays: _Arrays, name: str, key: str, *shape: int) -> NDArray[Any]:
    array = arrays[f"{name}.{key}"]
    if array.shape != shape or array.dtype != _TYPES.get(key, np.float32):
        raise ValueError(f"{name}.{key} has the wrong shape or type")
    if key in ("scale", "step", "gamma") and (array <= 0).any():
        raise ValueError(f"{name}.{key} is not positive")
    return array.astype(np.float32) if array.dtype == np.float16 else array


def _networks(arrays: _Arrays, count: int, width: int) -> tuple[Weights, ...]:
    if not count:
        return ()
    expected = shapes(width, arrays["networks.input_bias"].size // count, 2)
    stacks = {key: _part(arrays, "networks", key, count, *shape) for key, shape in expected.items()}
    return tuple({key: stack[index] for key, stack in stacks.items()} for index in range(count))


def _estimator(arrays: _Arrays, name: str, networks: tuple[Weights, ...]) -> Estimator:
    vectors, dimensions = arrays[f"{name}.support"].shape
    width, part = len(arrays[f"{name}.center"]), partial(_part, arrays, name)
    projected = f"{name}.basis" in arrays or width != dimensions
    basis = part("basis", width, dimensions) if projected else None
    return Estimator(
        Space(part("center", width), part("scale", width), basis),
        part("support", vectors, dimensions),
        part("step", 1).item(),
        part("gamma", 1).item(),
        part("coefficients", vectors, 2),
        part("intercepts", 2),
        part("error_weights", 1 + len(GRID) + width),
        networks,
        part("network_gains", 2) if networks else None,
    )
