"""The peer: faster-whisper in int8, on the same official weights as Kowairo."""

import hashlib
import json
import shutil
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from ctranslate2.specs import WhisperSpec
from faster_whisper import WhisperModel
from tokenizers import Tokenizer

from kowairo import paths
from kowairo.interfaces import Samples, load_plugin
from kowairo.models.download import fetch
from kowairo_plugins.whisper.weights import Weights


@cache
def peer(size: str, threads: int = 1) -> WhisperModel:
    """faster-whisper with Whisper tiny, base or small. The first use downloads and converts it."""
    folder = _folder(size)
    if not (folder / "tokenizer.json").exists():
        with tempfile.TemporaryDirectory() as source:
            for download in load_plugin("models", f"whisper-{size}").downloads:
                fetch(size, download, Path(source, download.name))
            convert(Path(source), folder)
    return WhisperModel(str(folder), compute_type="int8", cpu_threads=threads)


def transcribe(model: WhisperModel, samples: Samples, language: str) -> str:
    """Greedy decoding, with faster-whisper's own retries."""
    segments, _ = model.transcribe(samples, language, beam_size=1, without_timestamps=True)
    return "".join(segment.text for segment in segments)


def remembered(size: str, samples: Samples, language: str) -> str:
    """Like `transcribe`, but kept on disk, because a clip takes seconds."""
    file = _folder(size) / "heard" / f"{language}-{hashlib.sha256(samples.data).hexdigest()}"
    if not file.exists():
        text = transcribe(peer(size), samples, language)
        file.parent.mkdir(exist_ok=True)
        file.write_text(text, "utf-8")
    return file.read_text("utf-8")


def _folder(size: str) -> Path:
    return paths.cache_dir() / "faster-whisper" / size


def convert(source: Path, target: Path) -> None:
    """From the official files to CTranslate2's format, without needing PyTorch."""
    generation = json.loads((source / "generation_config.json").read_text("utf-8"))
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    spec = _spec(Weights(source / "model.safetensors"))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.register_vocabulary([tokenizer.id_to_token(n) for n in range(tokenizer.get_vocab_size())])
    spec.validate()
    spec.optimize(quantization="int8")
    target.mkdir(parents=True, exist_ok=True)
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _spec(weights: Weights) -> Any:
    def linear(spec: Any, name: str) -> None:
        spec.weight, spec.bias = weights.layer(name)

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights.layer(name)

    def attention(spec: Any, name: str, *fused: str) -> None:
        norm(spec.layer_norm, f"{name}_layer_norm")
        for layer, parts in zip(spec.linear, fused, strict=False):
            layer.weight, layer.bias = weights.projection(name, parts)
        linear(spec.linear[-1], f"{name}.out_proj")

    heads = weights.heads
    spec = WhisperSpec(weights.depth("encoder"), heads, weights.depth("decoder"), heads)
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
    for side, name in ((spec.encoder, "encoder"), (spec.decoder, "decoder")):
        side.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
        norm(side.layer_norm, f"{name}.layer_norm")
        for number, layer in enumerate(side.layer):
            block = f"{name}.layers.{number}"
            attention(layer.self_attention, f"{block}.self_attn", "qkv")
            if name == "decoder":
                attention(layer.attention, f"{block}.encoder_attn", "q", "kv")
            norm(layer.ffn.layer_norm, f"{block}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{block}.fc1")
            linear(layer.ffn.linear_1, f"{block}.fc2")
    return spec
