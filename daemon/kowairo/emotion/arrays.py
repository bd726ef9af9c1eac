"""A model as the named arrays of its file, and back with every shape checked."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kowairo.emotion.classifier import EMOTIONS, Classifier, Discriminant
from kowairo.emotion.estimator import GRID, Estimator, Space
from kowairo.emotion.features import PROSODY_SIZE
from kowairo.emotion.labels import BASIC, VARIANTS
from kowairo.emotion.model import Description, Model
from kowairo.emotion.network import Weights, shapes
from kowairo.interfaces import Samples

Arrays = dict[str, NDArray[Any]]

_ESTIMATOR_PARTS = (
    *("center", "scale", "basis", "support", "step", "gamma"),
    *("coefficients", "intercepts", "error_weights", "network_gains"),
)
_TYPES = {
    "support": np.int8,
    "fingerprints": np.int64,
    **dict.fromkeys(("basis", "input", "context"), np.float16),
}
"""The types of the arrays that are not single precision."""
_POSITIVE = ("scale", "step", "gamma", "usual_novelty")
_MISFIT = "its arrays do not fit its features"


def to_arrays(model: Model) -> Arrays:
    arrays: dict[str, Any] = {
        "speech": model.speech,
    }
    if len(model.fingerprints):
        arrays["data.fingerprints"] = model.fingerprints
    for name, estimator in (("normalized", model.normalized), ("plain", model.plain)):
        parts = {**vars(estimator.space), **vars(estimator)}
        arrays |= {f"{name}.{part}": parts[part] for part in _ESTIMATOR_PARTS}
    for part in model.networks[0] if model.networks else ():
        arrays[f"networks.{part}"] = [network[part] for network in model.networks]
    if classifier := model.classifier:
        arrays["classifier.calm"] = classifier.calm
        arrays["classifier.usual_novelty"] = classifier.usual_novelty
        for name in ("stranger", "personal"):
            parts = vars(getattr(classifier, name))
            arrays |= {f"{name}.{part}": array for part, array in parts.items()}
    return {
        name: np.array(value, _TYPES.get(name.partition(".")[2], np.float32), order="C", ndmin=1)
        for name, value in arrays.items()
        if value is not None
    }


def speech_head(description: Description, arrays: Arrays) -> tuple[Samples | None, int]:
    """The weights that tell speech from noise, and the width of the embedding."""
    width, head = len(arrays["plain.center"]) - PROSODY_SIZE, arrays.get("speech")
    if not (width > 0 if description.features.embedder else width == 0):
        raise ValueError(_MISFIT)
    if head is not None and head.shape != (width + 1,):
        raise ValueError(_MISFIT)
    return head, width


def from_arrays(description: Description, arrays: Arrays) -> Model:
    """Raises KeyError or ValueError if the arrays are not those of such a model."""
    reals = (array for array in arrays.values() if array.dtype.kind == "f")
    if not all((np.abs(array, dtype=np.float32) < 1e16).all() for array in reals):
        raise ValueError("it holds numbers that are out of range")
    head, width = speech_head(description, arrays)
    if len(arrays["normalized.center"]) != len(arrays["plain.center"]):
        raise ValueError(_MISFIT)
    classifier = _classifier(arrays, width) if description.fitting.labelling else None
    networks = _networks(arrays, description.fitting.networks, width)
    normalized, plain = (
        _estimator(arrays, name, bool(networks)) for name in ("normalized", "plain")
    )
    fingerprints = arrays.get("data.fingerprints", np.empty(0, np.int64))
    return Model(description, normalized, plain, networks, classifier, head, fingerprints)


def _part(arrays: Arrays, name: str, key: str, *shape: int) -> NDArray[Any]:
    array = arrays[f"{name}.{key}"]
    if array.shape != shape or array.dtype != _TYPES.get(key, np.float32):
        raise ValueError(f"{name}.{key} has the wrong shape or type")
    if key in _POSITIVE and (array <= 0).any():
        raise ValueError(f"{name}.{key} is not positive")
    return array.astype(np.float32) if array.dtype == np.float16 else array


def _classifier(arrays: Arrays, width: int) -> Classifier:
    scores, part = len(EMOTIONS) + len(VARIANTS), partial(_part, arrays, "classifier")
    stranger, personal = (
        Discriminant(
            _part(arrays, name, "directions", width, scores),
            _part(arrays, name, "offsets", scores),
            _part(arrays, name, "calibration", len(EMOTIONS) + 1, len(BASIC)),
        )
        for name in ("stranger", "personal")
    )
    usual = part("usual_novelty", 1).item()
    return Classifier(stranger, personal, part("calm", width), usual)


def _networks(arrays: Arrays, count: int, width: int) -> tuple[Weights, ...]:
    if not count:
        return ()
    expected = shapes(width, arrays["networks.input_bias"].size // count, 2)
    stacks = {key: _part(arrays, "networks", key, count, *shape) for key, shape in expected.items()}
    return tuple({key: stack[index] for key, stack in stacks.items()} for index in range(count))


def _estimator(arrays: Arrays, name: str, with_networks: bool) -> Estimator:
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
        part("network_gains", 2) if with_networks else None,
    )
