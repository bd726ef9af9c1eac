"""The first blocks of Whisper base, as the `whisper-base` embedder has always computed them.

Users' emotion models were trained on weights that were rounded to eight bits. The recogniser's
seven-bit graphs would shift their inputs by a sixth of a standard deviation, so these graphs hold
the eight-bit values in floating point.
"""

from pathlib import Path

import numpy as np

from kowairo.interfaces import Samples
from kowairo_plugins.whisper.blocks import BASE_FILE, BASE_TAPS
from kowairo_plugins.whisper.graphs import Arrays, save
from kowairo_plugins.whisper.weights import HEAD, Weights

_BLOCK = """
block (float[1, frames, {width}] x) => (float[1, frames, {width}] y) {{
    normal = LayerNormalization(x, first_gain, first_shift)
    qkv_product = MatMul(normal, qkv_weight)
    qkv = Add(qkv_product, qkv_bias)
    q, k, v = Split <axis = 2> (qkv)
    heard = com.microsoft.MultiHeadAttention <num_heads = {heads}> (q, k, v)
    out_product = MatMul(heard, out_weight)
    half = Sum(x, out_product, out_bias)
    again = LayerNormalization(half, second_gain, second_shift)
    wide = MatMul(again, wide_weight)
    hidden = com.microsoft.BiasGelu(wide, wide_bias)
    narrow = MatMul(hidden, narrow_weight)
    y = Sum(half, narrow, narrow_bias)
}}"""


def write_base_blocks(weights: Weights, target: Path) -> None:
    """Write a graph for each block that the embedder needs."""
    graph = _BLOCK.format(width=weights.heads * HEAD, heads=weights.heads)
    for number in range(max(BASE_TAPS)):
        block = f"encoder.layers.{number}"
        arrays = {
            **_linear("qkv", *weights.projection(f"{block}.self_attn", "qkv")),
            **_linear("out", *weights.layer(f"{block}.self_attn.out_proj")),
            **_linear("wide", *weights.layer(f"{block}.fc1")),
            **_linear("narrow", *weights.layer(f"{block}.fc2")),
        }
        for name, norm in (("first", "self_attn_layer_norm"), ("second", "final_layer_norm")):
            arrays[f"{name}_gain"], arrays[f"{name}_shift"] = weights.layer(f"{block}.{norm}")
        save(graph, arrays, target / BASE_FILE.format(number + 1))


def _linear(name: str, weight: Samples, bias: Samples) -> Arrays:
    scale = np.float32(127) / np.abs(weight).max(1)
    return {f"{name}_weight": np.rint(weight.T * scale) / scale, f"{name}_bias": bias}
