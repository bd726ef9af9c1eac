"""Whisper's encoder as ONNX graphs in int8. Each block is a graph, so a pass can stop anywhere."""

from pathlib import Path

import numpy as np

from kowairo.interfaces import Samples
from kowairo_plugins.whisper.graphs import Arrays, normed, rounded, save
from kowairo_plugins.whisper.weights import HEAD, Weights

_FRONT = """
front (float[1, {bands}, steps] x) => (float[1, frames, {width}] y) {{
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
block (float[1, frames, {width}] x, {given}) => (
    float[1, frames, {width}] y, float[1, frames, {keys}] k, float[1, frames, {width}] v
) {{
    normal = LayerNormalization(x, qkv_gain)
    qkv = com.microsoft.DynamicQuantizeMatMul(normal, qkv_weight, qkv_step, "", qkv_bias)
    q, k, v = Split <axis = 2> (qkv, parts)
    {seen}
    heard = com.microsoft.MultiHeadAttention <num_heads = {heads}, scale = {scale}> (
        q, keys, values
    )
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
# For each kind of silence: a block's other inputs, and the keys and values that it then sees.
_STORED = {
    "given": "float[1, ?, ?] silent_keys, float[1, ?, ?] silent_values",
    "seen": """
    keys = Concat <axis = 1> (k, silent_keys)
    values = Concat <axis = 1> (v, silent_values)""",
}
_LIVE = {
    "given": "float[1, frames, 1] offsets",
    "seen": """
    shift = Mul(offsets, offset_places)
    keys = Add(k, shift)
    values = Identity(v)""",
}


def write_encoder(weights: Weights, blocks: int, target: Path, live: bool = False) -> None:
    """Write the convolutions as 0.onnx, and then the first `blocks` blocks from 1.onnx.

    The blocks are for a `live` silence, or else for a stored one.
    """
    front: Arrays = {
        f"{layer}_{part}": weights[f"encoder.{layer}.{part}"]
        for layer in ("conv1", "conv2")
        for part in ("weight", "bias")
    }
    front["positions"] = weights["encoder.embed_positions.weight"]
    width, keys = weights.heads * HEAD, weights.heads * (HEAD + 1)
    save(_FRONT.format(bands=front["conv1_weight"].shape[1], width=width), front, target / "0.onnx")
    sizes = {"width": width, "keys": keys, "heads": weights.heads, "scale": HEAD**-0.5}
    graph = _BLOCK.format(**sizes, **(_LIVE if live else _STORED))
    constants: Arrays = {"parts": np.array([keys, keys, width])}
    if live:
        constants["offset_places"] = (np.arange(keys) % (HEAD + 1) == HEAD).astype(np.float32)
    for number in range(blocks):
        arrays = _block(weights, f"encoder.layers.{number}")
        save(graph, arrays | constants, target / f"{number + 1}.onnx")


def _block(weights: Weights, block: str) -> Arrays:
    qkv = _with_offset(*weights.projection(f"{block}.self_attn", "qkv"), weights.heads)
    return {
        **normed("qkv", *weights.layer(f"{block}.self_attn_layer_norm"), *qkv),
        **rounded("out", *weights.layer(f"{block}.self_attn.out_proj")),
        **normed(
            "wide", *weights.layer(f"{block}.final_layer_norm"), *weights.layer(f"{block}.fc1")
        ),
        **rounded("narrow", *weights.layer(f"{block}.fc2")),
    }


def _with_offset(weight: Samples, bias: Samples, heads: int) -> tuple[Samples, Samples]:
    """Give each head's queries and keys one more value, which adds an offset to a key's scores.

    Speech gets no offset, and thinned silence gets the logarithm of how many frames it stands for.
    An attention mask could do the same, but ONNX Runtime's fast kernel takes none.
    """
    ends = np.arange(1, 2 * heads + 1) * HEAD
    constants = np.repeat([HEAD**0.5, 0], heads)
    return np.insert(weight, ends, 0, axis=0), np.insert(bias, ends, constants)
