"""The official safetensors to ONNX graphs in int8, one for each of the encoder's first blocks.

CTranslate2 gives only an encoder's last output, and is slower at this size.
"""

from pathlib import Path

import numpy as np
import onnx
import onnx.parser
from numpy.typing import NDArray

from kowairo.interfaces import Samples
from kowairo_plugins.whisper.weights import Weights

_Arrays = dict[str, NDArray[np.generic]]

_LARGEST = 63  # with eight bits, sums overflow on processors that have AVX2 but not VNNI
_HEADER = '<ir_version: 8, opset_import: ["": 17, "com.microsoft": 1]>'
_FRONT = """
front (float[1, 80, steps] x) => (float[1, frames, {width}] y) {{
    first = Conv <pads = [1, 1]> (x, conv1_weight, conv1_bias)
    active = com.microsoft.Gelu(first)
    second = Conv <pads = [1, 1], strides = [2]> (active, conv2_weight, conv2_bias)
    across = com.microsoft.Gelu(second)
    along = Transpose <perm = [0, 2, 1]> (across)
    count = Shape <start = 1, end = 2> (along)
    start = Constant <value = int64[1] {{0}}> ()
    placed = Slice(positions, start, count)
    y = Add(along, placed)
}}"""
# A few frames have huge hidden values. Each is scaled alone, or they would round the others away.
_BLOCK = """
block (float[1, frames, {width}] x) => (float[1, frames, {width}] y) {{
    normal = LayerNormalization(x, qkv_gain)
    qkv = com.microsoft.DynamicQuantizeMatMul(normal, qkv_weight, qkv_step, "", qkv_bias)
    q, k, v = Split <axis = 2> (qkv)
    heard = com.microsoft.MultiHeadAttention <num_heads = {heads}> (q, k, v)
    out = com.microsoft.DynamicQuantizeMatMul(heard, out_weight, out_step, "", out_bias)
    half = Add(x, out)
    again = LayerNormalization(half, wide_gain)
    wide = com.microsoft.DynamicQuantizeMatMul(again, wide_weight, wide_step, "", wide_bias)
    hidden = com.microsoft.Gelu(wide)
    size = ReduceL2 <axes = [-1]> (hidden)
    unit = Div(hidden, size)
    narrow = com.microsoft.DynamicQuantizeMatMul(unit, narrow_weight, narrow_step)
    restored = Mul(narrow, size)
    change = Add(restored, narrow_bias)
    y = Add(half, change)
}}"""


def write_blocks(weights: Weights, count: int, target: Path) -> None:
    """Write the convolutions as 0.onnx, and then `count` blocks from 1.onnx."""
    front: _Arrays = {
        f"{layer}_{part}": weights[f"encoder.{layer}.{part}"]
        for layer in ("conv1", "conv2")
        for part in ("weight", "bias")
    }
    front["positions"] = weights["encoder.embed_positions.weight"]
    sizes = {"width": front["positions"].shape[1], "heads": weights.heads}
    _save(_FRONT.format(**sizes), front, target / "0.onnx")
    for number in range(count):
        arrays = _block(weights, f"encoder.layers.{number}")
        _save(_BLOCK.format(**sizes), arrays, target / f"{number + 1}.onnx")


def _block(weights: Weights, block: str) -> _Arrays:
    def layer(name: str) -> tuple[Samples, Samples]:
        return weights[f"{block}.{name}.weight"], weights[f"{block}.{name}.bias"]

    qkv = weights.projection(f"{block}.self_attn", "qkv")
    return {
        **_normed("qkv", *layer("self_attn_layer_norm"), *qkv),
        **_rounded("out", *layer("self_attn.out_proj")),
        **_normed("wide", *layer("final_layer_norm"), *layer("fc1")),
        **_rounded("narrow", *layer("fc2")),
    }


def _normed(name: str, gain: Samples, shift: Samples, weight: Samples, bias: Samples) -> _Arrays:
    """A norm and the layer after it. They share its uneven gains, which rounds both best."""
    share = np.sqrt(np.abs(gain)) + np.float32(1e-4)
    return {f"{name}_gain": gain / share, **_rounded(name, weight * share, bias + weight @ shift)}


def _rounded(name: str, weight: Samples, bias: Samples) -> _Arrays:
    step = np.abs(weight).max(1) / np.float32(_LARGEST)
    steps = np.round(weight.T / step).astype(np.int8)
    return {f"{name}_weight": steps, f"{name}_step": step, f"{name}_bias": bias}


def _save(graph: str, arrays: _Arrays, file: Path) -> None:
    model = onnx.parser.parse_model(_HEADER + graph)
    model.graph.initializer.extend(onnx.numpy_helper.from_array(v, k) for k, v in arrays.items())
    onnx.save(model, file)
