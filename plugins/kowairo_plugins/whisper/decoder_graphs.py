"""The linear layers of Whisper's decoder, as ONNX graphs in int8.

Attention is left to `attention.py`, so there is a graph for each stretch between two attentions.
Activations are rounded row by row. A token's result thus does not depend on the other tokens of
its pass, and those may even belong to other utterances.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kowairo_plugins.whisper.graphs import Arrays, normed, rounded, save
from kowairo_plugins.whisper.weights import MEMORY_STEP, Weights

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
_HEARD = """
    kv{n} = com.microsoft.DynamicQuantizeMatMul(normal, kv{n}_weight, kv{n}_step, "", kv{n}_bias)
    short{n} = com.microsoft.QuantizeLinear(kv{n}, short_step, short_zero)
    heard{n} = Transpose(short{n})"""


class _Graph:
    """A graph under construction. Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Weights) -> None:
        self._weights, self._nodes = weights, ""
        self._arrays: Arrays = {
            "byte_step": np.array(1 / 127, np.float32),
            "byte_zero": np.array(128, np.uint8),
        }

    def node(self, name: str, operation: str) -> str:
        self._nodes += f"\n{name} = {operation}"
        return name

    def linear(self, name: str, x: str, arrays: Arrays) -> str:
        """Apply what `rounded` or `normed` made under `name`."""
        self._arrays |= arrays
        if f"{name}_gain" in arrays:
            x = self.node(f"{name}_normal", f"LayerNormalization({x}, {name}_gain)")
        self._nodes += _LINEAR.format(name=name, x=x)
        return name

    def project(self, x: str, attention: str, parts: str) -> str:
        """The `parts` of an attention's input, such as "qkv", under the name `asked`."""
        norm = self._weights.layer(f"{attention}_layer_norm")
        arrays = normed("asked", *norm, *self._weights.projection(attention, parts))
        return self.linear("asked", x, arrays)

    def add(self, name: str, x: str, change: str, layer: str) -> str:
        """Add to `x` what the checkpoint's linear `layer` makes of `change`."""
        self.linear(
            f"{name}_change", change, rounded(f"{name}_change", *self._weights.layer(layer))
        )
        return self.node(name, f"Add({x}, {name}_change)")

    def save(self, inputs: Sequence[str], outputs: Sequence[str], file: Path) -> None:
        given, made = (", ".join(f"float[?, ?] {x}" for x in names) for names in (inputs, outputs))
        save(f"decoder ({given}) => ({made}) {{{self._nodes}\n}}", self._arrays, file)


def write_memory(weights: Weights, file: Path) -> None:
    """From the encoder's last block to every layer's keys and values for cross-attention.

    They are 16-bit integers with a column for each frame, since every pass has to read them all.
    """
    arrays: Arrays = {
        "short_step": np.array(MEMORY_STEP, np.float32),
        "short_zero": np.array(0, np.int16),
    }
    layers, norm = range(weights.depth("decoder")), weights.layer("encoder.layer_norm")
    for n in layers:
        projection = weights.projection(f"decoder.layers.{n}.encoder_attn", "kv")
        arrays |= normed(f"kv{n}", *norm, *projection)
        arrays["gain"] = arrays.pop(f"kv{n}_gain")  # It is the same for all.
    nodes = "normal = LayerNormalization(x, gain)" + "".join(_HEARD.format(n=n) for n in layers)
    outputs = ", ".join(f"int16[?, ?] heard{n}" for n in layers)
    save(f"memory (float[?, ?] x) => ({outputs}) {{\n{nodes}\n}}", arrays, file)


def write_layers(weights: Weights, target: Path) -> None:
    """Write the graph before the first attention, and two for each layer.

    A layer's graphs take the state `x` and what an attention `found`. They give the new state `y`
    and what is `asked` of the next attention, which after the last layer is nothing.
    """
    depth = weights.depth("decoder")
    graph = _Graph(weights)
    graph.project("x", "decoder.layers.0.self_attn", "qkv")
    graph.save(["x"], ["asked"], target / "opening.onnx")
    for n in range(depth):
        layer, graph = f"decoder.layers.{n}", _Graph(weights)
        graph.add("y", "x", "found", f"{layer}.self_attn.out_proj")
        graph.project("y", f"{layer}.encoder_attn", "q")
        graph.save(["x", "found"], ["y", "asked"], target / f"after-text-{n}.onnx")

        graph = _Graph(weights)
        graph.add("half", "x", "found", f"{layer}.encoder_attn.out_proj")
        norm = weights.layer(f"{layer}.final_layer_norm")
        graph.linear("wide", "half", normed("wide", *norm, *weights.layer(f"{layer}.fc1")))
        graph.add("y", "half", graph.node("hidden", "com.microsoft.Gelu(wide)"), f"{layer}.fc2")
        outputs = ["y"]
        if n + 1 < depth:
            outputs.append(graph.project("y", f"decoder.layers.{n + 1}.self_attn", "qkv"))
        graph.save(["x", "found"], outputs, target / f"after-speech-{n}.onnx")


def write_following(weights: Weights, aligned: Sequence[Sequence[int]], file: Path) -> None:
    """Write each head's weight in the alignment, given the (layer, head) that follow speech."""
    following = np.zeros((weights.depth("decoder"), weights.heads), np.float32)
    following[tuple(np.transpose(aligned))] = 1 / len(aligned)
    np.save(file, following)


def write_output(weights: Weights, tokens: NDArray[np.intp], file: Path) -> None:
    """From the last layer to the logits of some of the tokens."""
    graph, table = _Graph(weights), weights["decoder.embed_tokens.weight"]
    # What all tokens have in common changes no probability, and would only use up the bits.
    weight = table[tokens] - table.mean(0)
    norm = weights.layer("decoder.layer_norm")
    graph.linear("logits", "x", normed("logits", *norm, weight, np.zeros(len(tokens), np.float32)))
    graph.save(["x"], ["logits"], file)
