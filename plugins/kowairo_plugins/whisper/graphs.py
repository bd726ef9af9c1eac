"""What the ONNX graphs of the encoder and the decoder share: rounding to int8, and saving."""

from pathlib import Path

import numpy as np
import onnx
import onnx.parser
from numpy.typing import NDArray

from kowairo.interfaces import Samples

Arrays = dict[str, NDArray[np.generic]]
"""A graph's constants, by name."""

_LARGEST = 63  # With eight bits, sums overflow on processors that have AVX2 but not VNNI.
_HEADER = '<ir_version: 8, opset_import: ["": 17, "com.microsoft": 1]>'


def rounded(name: str, weight: Samples, bias: Samples) -> Arrays:
    """A linear layer in int8, with a step size for each output."""
    largest = np.abs(weight).max(1)
    step = np.where(largest > 0, largest / np.float32(_LARGEST), np.float32(1))
    steps = np.round(weight.T / step).astype(np.int8)
    return {f"{name}_weight": steps, f"{name}_step": step, f"{name}_bias": bias}


def normed(name: str, gain: Samples, shift: Samples, weight: Samples, bias: Samples) -> Arrays:
    """A layer norm and the linear layer after it.

    The norm's gains are very uneven. Moving their square root into the weights lets both the
    activations and the weights be rounded well (Xiao and others, SmoothQuant, 2023).
    """
    share = np.sqrt(np.abs(gain)) + np.float32(1e-4)
    return {f"{name}_gain": gain / share, **rounded(name, weight * share, bias + weight @ shift)}


def save(graph: str, arrays: Arrays, file: Path) -> None:
    """Write a graph that is given in ONNX's text syntax."""
    model = onnx.parser.parse_model(_HEADER + graph)
    model.graph.initializer.extend(onnx.numpy_helper.from_array(v, k) for k, v in arrays.items())
    onnx.save(model, file)
