"""The official safetensors to CTranslate2 int8, with NumPy alone."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from tokenizers import Tokenizer

from kowairo_plugins.whisper import silence
from kowairo_plugins.whisper.embedder import BLOCKS
from kowairo_plugins.whisper.vocabulary import japanese
from kowairo_plugins.whisper.weights import Weights


def convert(source: Path, target: Path) -> None:
    """Write the recogniser into `target`, and the Japanese one and the embedder below it."""
    weights = Weights(source / "model.safetensors")
    generation = json.loads((source / "generation_config.json").read_text("utf-8"))
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    _write(weights, generation, tokenizer, list(range(tokenizer.get_vocab_size())), target)
    _write(weights, generation, *japanese(tokenizer), target / "ja")
    silence.write(target)
    for blocks in BLOCKS:
        write_encoder(weights, blocks, target / f"encoder-{blocks}")


def _write(
    weights: Weights, generation: Any, tokenizer: Tokenizer, kept: list[int], target: Path
) -> None:
    """Write a recogniser whose token n is the checkpoint's token `kept[n]`."""
    ids = {old: new for new, old in enumerate(kept)}
    spec = _spec(weights, weights.blocks, weights.blocks, kept)
    spec.config.suppress_ids = [ids[n] for n in generation["suppress_tokens"] if n in ids]
    spec.config.suppress_ids_begin = [ids[n] for n in generation["begin_suppress_tokens"]]
    spec.config.lang_ids = sorted(ids[n] for n in generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    _save(spec, [str(tokenizer.id_to_token(n)) for n in range(len(kept))], target)
    tokenizer.save(str(target / "tokenizer.json"))


def write_encoder(weights: Weights, blocks: int, target: Path) -> None:
    """Write a model that only encodes: the first blocks, and the least decoder that loads."""
    tokens = ["<|endoftext|>", "<|startoftranscript|>", "<|notimestamps|>"]
    spec = _spec(weights, blocks, 1, [0, 1, 2])
    norm = spec.encoder.layer_norm  # its scale and shift were learned for the last block
    norm.gamma, norm.beta = np.ones_like(norm.gamma), np.zeros_like(norm.beta)
    _save(spec, tokens, target)


def _spec(weights: Weights, encoder_blocks: int, decoder_blocks: int, tokens: list[int]) -> Any:
    spec = WhisperSpec(encoder_blocks, weights.heads, decoder_blocks, weights.heads)
    _linear(spec.encoder.conv1, weights, "encoder.conv1")
    _linear(spec.encoder.conv2, weights, "encoder.conv2")
    spec.decoder.embeddings.weight = weights["decoder.embed_tokens.weight"][tokens]
    spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"][tokens]
    for side, name in ((spec.encoder, "encoder"), (spec.decoder, "decoder")):
        side.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
        _norm(side.layer_norm, weights, f"{name}.layer_norm")
        for number, layer in enumerate(side.layer):
            block = f"{name}.layers.{number}"
            _attention(layer.self_attention, weights, f"{block}.self_attn", ("qkv",))
            if name == "decoder":
                _attention(layer.attention, weights, f"{block}.encoder_attn", ("q", "kv"))
            _norm(layer.ffn.layer_norm, weights, f"{block}.final_layer_norm")
            _linear(layer.ffn.linear_0, weights, f"{block}.fc1")
            _linear(layer.ffn.linear_1, weights, f"{block}.fc2")
    return spec


def _attention(spec: Any, weights: Weights, name: str, fused: tuple[str, ...]) -> None:
    _norm(spec.layer_norm, weights, f"{name}_layer_norm")
    for linear, parts in zip(spec.linear, fused, strict=False):
        linear.weight, linear.bias = weights.projection(name, parts)
    _linear(spec.linear[-1], weights, f"{name}.out_proj")


def _linear(spec: Any, weights: Weights, name: str) -> None:
    spec.weight, spec.bias = weights[f"{name}.weight"], weights[f"{name}.bias"]


def _norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def _save(spec: Any, tokens: list[str], target: Path) -> None:
    spec.register_vocabulary(tokens)
    spec.validate()
    spec.optimize(quantization="int8")
    target.mkdir(exist_ok=True)
    spec.save(str(target))
