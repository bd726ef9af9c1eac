"""Whisper's decoder as ONNX graphs in int8.

A token's result is the same to the last bit whichever other tokens share its pass. That is why a
draft can be checked in one pass without changing the outcome, and it takes three precautions.
Activations are rounded row by row. Every product in single precision has a factor other than 1,
because ONNX Runtime would otherwise sum a single row in another order than several. And sums over
earlier tokens, whose order in the cache depends on the draft, are taken in double precision.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kowairo_plugins.whisper.graphs import Arrays, normed, rounded, save
from kowairo_plugins.whisper.weights import HEAD, Weights

_LINEAR = """
    {name}_size = Abs({x})
    {name}_peak = ReduceMax <axes = [-1]> ({name}_size)
    {name}_unit = Div({x}, {name}_peak)
    {name}_bytes = QuantizeLinear({name}_unit, byte_step, byte_zero)
    {name}_product = com.microsoft.MatMulIntegerToFloat(
        {name}_bytes, {name}_weight, byte_step, {name}_step, byte_zero
    )
    {name}_scaled = Mul({name}_product, {name}_peak)
    {name} = Add({name}_scaled, {name}_bias)"""
_HEADS = """
    {name}_split = Reshape({x}, by_head)
    {name} = Transpose <perm = [1, 0, 2]> ({name}_split)"""
# The keys come first in their product, because only the second factor is copied before use.
_ATTENTION = """
    {name}_by_key = com.microsoft.FusedMatMul <alpha = {scale}, transB = 1> ({k}, {q})
    {name}_scores = Transpose <perm = [0, 2, 1]> ({name}_by_key)
    {name}_masked = Add({name}_scores, {mask})
    {weighing}
    {name}_rows = Transpose <perm = [1, 0, 2]> ({name}_heads)
    {name} = Reshape({name}_rows, by_row)"""
_WEIGHING = """
    {name}_shares = Softmax({name}_masked)
    {name}_heads = com.microsoft.FusedMatMul <alpha = 2.0> ({name}_shares, {v})"""
_EXACT_WEIGHING = """
    {name}_top = ReduceMax <axes = [-1]> ({name}_masked)
    {name}_below = Sub({name}_masked, {name}_top)
    {name}_odds = Exp({name}_below)
    {name}_exact = Cast <to = 11> ({name}_odds)
    {name}_total = ReduceSum({name}_exact, last_axis)
    {name}_weighed = MatMul({name}_exact, {v})
    {name}_mean = Div({name}_weighed, {name}_total)
    {name}_heads = Cast <to = 1> ({name}_mean)"""


class _Graph:
    """A graph under construction. Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Weights) -> None:
        self._weights, self._nodes = weights, ""
        self.arrays: Arrays = {
            "byte_step": np.array(1 / 127, np.float32),
            "byte_zero": np.array(128, np.uint8),
            "by_head": np.array([0, -1, HEAD]),
            "last_axis": np.array([-1]),
            "by_row": np.array([0, -1]),
        }

    def node(self, name: str, operation: str) -> str:
        self._nodes += f"\n{name} = {operation}"
        return name

    def linear(self, name: str, x: str, arrays: Arrays) -> str:
        """Apply what `rounded` or `normed` made under `name`."""
        self.arrays |= arrays
        if f"{name}_gain" in arrays:
            x = self.node(f"{name}_normal", f"LayerNormalization({x}, {name}_gain)")
        self._nodes += _LINEAR.format(name=name, x=x)
        return name

    def heads(self, name: str, x: str) -> str:
        """From (rows, width) to (heads, rows, HEAD)."""
        self._nodes += _HEADS.format(name=name, x=x)
        return name

    def attend(self, name: str, layer: str, x: str, exact: bool, **parts: str) -> str:
        """Add to `x` the output of the checkpoint's attention `layer`."""
        weighing = (_EXACT_WEIGHING if exact else _WEIGHING).format(name=name, **parts)
        self._nodes += _ATTENTION.format(name=name, scale=HEAD**-0.5, weighing=weighing, **parts)
        weight, bias = self._weights.layer(f"{layer}.out_proj")
        weight *= 1 if exact else 0.5  # This undoes the factor of the product.
        out = self.linear(f"{name}_out", name, rounded(f"{name}_out", weight, bias))
        return self.node(f"{name}_sum", f"Add({x}, {out})")

    def save(self, inputs: Sequence[str], outputs: Sequence[str], file: Path) -> None:
        signature = f"decoder ({', '.join(inputs)}) => ({', '.join(outputs)})"
        save(f"{signature} {{{self._nodes}\n}}", self.arrays, file)


def write_memory(weights: Weights, file: Path) -> None:
    """From the encoder's last block to every layer's keys and values for cross-attention."""
    graph, outputs = _Graph(weights), []
    layers = [f"decoder.layers.{n}.encoder_attn" for n in range(weights.depth("decoder"))]
    norm = weights.layer("encoder.layer_norm")
    graph.node("normal", "LayerNormalization(x, gain)")
    for n, layer in enumerate(layers):
        for part in "kv":
            name = f"{part}{n}"
            graph.arrays |= normed(name, *norm, *weights.projection(layer, part))
            graph.arrays["gain"] = graph.arrays.pop(f"{name}_gain")  # It is the same for all.
            constants = f'{name}_weight, {name}_step, "", {name}_bias'
            graph.node(name, f"com.microsoft.DynamicQuantizeMatMul(normal, {constants})")
            outputs.append(graph.heads(f"heard_{name}", name))
    graph.save(["float[?, ?] x"], [f"float[?, ?, ?] {name}" for name in outputs], file)


def write_layers(weights: Weights, aligned: Sequence[Sequence[int]], file: Path) -> None:
    """All layers, for any number of new tokens.

    `aligned` lists the (layer, head) pairs whose cross-attention follows the speech.
    """
    graph, x, alignment = _Graph(weights), "x", []
    inputs = ["float[?, ?] x", "float[?, ?] mask", "float[?] offsets"]
    outputs = ["float[?, ?] y", "float[?, ?] alignment"]
    for n in range(weights.depth("decoder")):
        x = _layer(graph, weights, n, x)
        inputs += [f"float[?, ?, ?] {name}{n}" for name in ("heard_k", "heard_v", "past_k")]
        inputs += [f"double[?, ?, ?] past_v{n}"]
        outputs += [f"float[?, ?, ?] all_k{n}", f"double[?, ?, ?] all_v{n}"]
        if heads := [head for layer, head in aligned if layer == n]:
            graph.arrays[f"aligned{n}"] = np.array(heads)
            alignment.append(graph.node(f"follow{n}", f"Gather(cross{n}_shares, aligned{n})"))
    graph.node("y", f"Identity({x})")
    graph.node("following", f"Concat <axis = 0> ({', '.join(alignment)})")
    graph.node("alignment", "ReduceMean <axes = [0], keepdims = 0> (following)")
    graph.save(inputs, outputs, file)


def _layer(graph: _Graph, weights: Weights, n: int, x: str) -> str:
    layer = f"decoder.layers.{n}"

    def project(name: str, x: str, attention: str, parts: str) -> str:
        norm = weights.layer(f"{attention}_layer_norm")
        return graph.linear(name, x, normed(name, *norm, *weights.projection(attention, parts)))

    own, cross = f"{layer}.self_attn", f"{layer}.encoder_attn"
    qkv = graph.heads(f"qkv{n}_heads", project(f"qkv{n}", x, own, "qkv"))
    graph.node(f"q{n}, k{n}, v{n}", f"Split <axis = 0> ({qkv})")
    k = graph.node(f"all_k{n}", f"Concat <axis = 1> (past_k{n}, k{n})")
    graph.node(f"exact_v{n}", f"Cast <to = 11> (v{n})")
    v = graph.node(f"all_v{n}", f"Concat <axis = 1> (past_v{n}, exact_v{n})")
    x = graph.attend(f"own{n}", own, x, exact=True, q=f"q{n}", k=k, v=v, mask="mask")
    q = graph.heads(f"ask{n}_heads", project(f"ask{n}", x, cross, "q"))
    heard = {"k": f"heard_k{n}", "v": f"heard_v{n}"}
    x = graph.attend(f"cross{n}", cross, x, exact=False, q=q, mask="offsets", **heard)
    norm = weights.layer(f"{layer}.final_layer_norm")
    wide = graph.linear(f"wide{n}", x, normed(f"wide{n}", *norm, *weights.layer(f"{layer}.fc1")))
    hidden = graph.node(f"hidden{n}", f"com.microsoft.Gelu({wide})")
    narrow = graph.linear(
        f"narrow{n}", hidden, rounded(f"narrow{n}", *weights.layer(f"{layer}.fc2"))
    )
    return graph.node(f"after{n}", f"Add({x}, {narrow})")


def write_output(weights: Weights, tokens: NDArray[np.intp], file: Path) -> None:
    """From the last layer to the logits of some of the tokens."""
    graph, table = _Graph(weights), weights["decoder.embed_tokens.weight"]
    # What all tokens have in common changes no probability, and would only use up the bits.
    weight = table[tokens] - table.mean(0)
    norm = weights.layer("decoder.layer_norm")
    graph.linear("logits", "x", normed("logits", *norm, weight, np.zeros(len(tokens), np.float32)))
    graph.save(["float[?, ?] x"], ["float[?, ?] logits"], file)
