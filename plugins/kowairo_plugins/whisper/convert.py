"""From the official checkpoint to an installed model, with NumPy alone."""

import json
import math
import re
import shutil
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from safetensors.numpy import save

from kowairo.interfaces import Samples
from kowairo_plugins.espeak import ESpeak
from kowairo_plugins.whisper import decoder_graphs, silence, vocabulary
from kowairo_plugins.whisper.base_graphs import write_base_blocks
from kowairo_plugins.whisper.encoder import EARLY, levelled, standardized
from kowairo_plugins.whisper.encoder_graphs import write_encoder
from kowairo_plugins.whisper.runtime import load_graph
from kowairo_plugins.whisper.spectrogram import LONGEST, log_mel
from kowairo_plugins.whisper.weights import HEAD, Weights

# Silence is encoded differently after speech than after noise, and only the first kind works.
_SENTENCE = "The robot waits in the quiet hall for a visitor."
_CLUSTERS, _ROUNDS = 32, 20
# Tokens are in order of frequency. These hold every single byte, and spell the odd Latin word.
_COMMON = 4000
_SCRIPTS = {
    "common": re.compile(r"[ -@\u2010-\u2026]+"),
    "cjk": re.compile(r"[ -@\u2010-\u2026\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef\ufffd]+"),
    "latin": re.compile(r"[ -~\u00a0-\u00bf\u00e9\u2010-\u2026\u20ac]+"),
    "other": re.compile(r".*", re.DOTALL),
}


def convert(source: Path, target: Path) -> None:
    """Write a whole model into `target` from the official files in `source`."""
    weights = Weights(source / "model.safetensors")
    silent = _write_stored_encoder(weights, weights.depth("encoder"), target)
    (target / silence.SUMMARY_FILE).write_bytes(save(_summary(standardized(silent))))
    _write_decoder(weights, source, target)


def convert_turbo(source: Path, target: Path) -> None:
    """Write a whole model that encodes its silence with each utterance."""
    weights = Weights(source / "model.safetensors")
    write_live_encoder(weights, target)
    _write_decoder(weights, source, target)


def convert_base(source: Path, target: Path) -> None:
    """Write Whisper base, and the graphs of the embedder that is named after it."""
    convert(source, target)
    write_base_blocks(Weights(source / "model.safetensors"), target)


def convert_early_blocks(source: Path, target: Path) -> None:
    """Write the part of Whisper small that the embedding needs."""
    _write_stored_encoder(Weights(source / "model.safetensors"), EARLY, target)


def write_live_encoder(weights: Weights, target: Path) -> None:
    """Write the graphs for a live silence, and what that silence is made from."""
    blocks, positions = weights.depth("encoder"), weights["encoder.embed_positions.weight"]
    write_encoder(weights, blocks, target, live=True)
    (target / silence.FILE).write_bytes(save({"positions": positions, "blocks": np.array(blocks)}))


def _write_decoder(weights: Weights, source: Path, target: Path) -> None:
    generation = json.loads((source / "generation_config.json").read_text("utf-8"))
    table = _token_table(json.loads((source / "tokenizer.json").read_text("utf-8")), generation)
    (target / vocabulary.FILE).write_bytes(msgspec.msgpack.encode(table))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    decoder_graphs.write_memory(weights, target / "heard.onnx")
    decoder_graphs.write_layers(weights, target)
    decoder_graphs.write_following(weights, generation["alignment_heads"], target / "following.npy")
    for group, tokens in table.groups.items():
        decoder_graphs.write_output(weights, np.array(tokens), target / f"{group}.onnx")
    for name in ("tokens", "positions"):  # The official values have only half precision.
        np.save(target / f"{name}.npy", weights[f"decoder.embed_{name}.weight"].astype(np.float16))


def _write_stored_encoder(weights: Weights, blocks: int, target: Path) -> Samples:
    """Write the graphs, and what they make of the silence in a whole window with one sentence.

    The result is the last block's output for that silence.
    """
    write_encoder(weights, blocks, target)
    front = load_graph(target / "0.onnx", 1)
    speech = levelled(ESpeak("en").synthesize(_SENTENCE))
    [state] = front.run(None, {"x": log_mel(speech, LONGEST, front.get_inputs()[0].shape[1])[None]})
    nothing = {
        "silent_keys": np.empty((1, 0, weights.heads * (HEAD + 1)), np.float32),
        "silent_values": np.empty((1, 0, weights.heads * HEAD), np.float32),
    }
    stored: dict[str, Samples] = {}
    for block in range(1, blocks + 1):
        graph = load_graph(target / f"{block}.onnx", 1)
        state, keys, values = graph.run(None, {"x": state, **nothing})
        keys[..., HEAD :: HEAD + 1] = math.log(silence.THINNING)
        stored |= {f"keys{block}": keys, f"values{block}": values}
    thinned = {k: v[0, silence.FIRST :: silence.THINNING].copy() for k, v in stored.items()}
    (target / silence.FILE).write_bytes(save(thinned))
    return state[0, silence.FIRST :]


def _summary(frames: Samples) -> dict[str, Samples]:
    """Cluster the layer-normalised silent frames by their cosine.

    One in twenty is of a special kind that draws much of the decoder's attention. Evenly spaced
    frames would hit or miss those by luck, and means of neighbours would blur them away.
    """
    clusters = [frame[None] for frame in frames[:: -(-len(frames) // _CLUSTERS)]]
    for _ in range(_ROUNDS):
        centres = standardized(np.array([cluster.mean(0) for cluster in clusters]))
        nearest = (frames @ centres.T).argmax(1)
        clusters = [frames[nearest == number] for number in np.unique(nearest)]
    return {
        "frames": np.array([cluster.mean(0) for cluster in clusters]),
        "offsets": np.log([len(cluster) for cluster in clusters], dtype=np.float32),
    }


def _token_table(tokenizer: Any, generation: Any) -> vocabulary.TokenTable:
    special = {t["content"].strip("<|>"): t["id"] for t in tokenizer["added_tokens"]}
    special = {name: n for name, n in special.items() if n <= special["notimestamps"]}
    special.setdefault("nospeech", special.get("nocaptions", 0))  # It has had both names.
    end = special["endoftext"]
    names = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)[:end]
    byte_of = _byte_alphabet()
    pieces = [bytes(byte_of[letter] for letter in name) for name in names]
    groups: dict[str, list[int]] = {group: [] for group in vocabulary.GROUPS}
    for number, piece in enumerate(pieces):
        text = piece.decode(errors="replace")  # Part of a character becomes U+FFFD.
        script = next(name for name, pattern in _SCRIPTS.items() if pattern.fullmatch(text))
        groups["common" if number < _COMMON else script].append(number)
    groups["common"].append(end)
    languages = [name.strip("<|>") for name in generation["lang_to_id"]]
    groups["special"] = [special[name] for name in (*languages, "nospeech")]
    suppressed = generation["suppress_tokens"], generation["begin_suppress_tokens"]
    return vocabulary.TokenTable(pieces, special, languages, groups, *suppressed)


def _byte_alphabet() -> dict[str, int]:
    """GPT-2's tokenizer writes a printable byte as itself, and the others from U+0100 on."""
    printable = [byte for byte in range(256) if chr(byte).isprintable() and byte != ord(" ")]
    others = [byte for byte in range(256) if byte not in printable]
    return {chr(b): b for b in printable} | {chr(256 + n): b for n, b in enumerate(others)}
