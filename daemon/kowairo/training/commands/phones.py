"""Train the phone network, and write commands/phones.safetensors.

Its labels are model-labelled: they are the texts as Open JTalk reads them.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import joblib
import numpy as np
import optax
from safetensors.numpy import save_file

from kowairo import paths
from kowairo.audio.conversion import read_audio
from kowairo.commands.phone_network import BLOCK, FILE, PHONES, REACH, logits
from kowairo.config import Settings
from kowairo.interfaces import RATE, Samples, load_plugin
from kowairo.language.pronunciation import pronouncer
from kowairo.training.commands.corpus import read_japanese
from kowairo.training.commands.voices import hts_voice, in_noise
from kowairo.training.corpora.degradation import resized
from kowairo.training.corpora.synthetic import sentences

_NARROW, _HIDDEN = 96, 192
_BATCH, _EPOCHS, _DROPOUT = 4, 12, 0.2
_LENGTHS = (192, 288, 448)
"""Clips are padded to one of these numbers of frames, so that JAX compiles few shapes."""

_Example = tuple[Any, list[int]]


def _speech(corpora: Path) -> Iterator[tuple[Samples, str]]:
    """Real reading, and the ITA sentences by the voice Mei as speakers of many sizes."""
    chance = random.Random(0)
    for number, clip in enumerate(read_japanese(corpora)[1]):
        yield resized(read_audio(clip.path), number, (0.85, 1.15)), clip.text
    styles = sorted((corpora / "hts-voices/mei").glob("*.htsvoice"))
    for text in sentences(corpora / "ita-text") * 2:
        yield hts_voice(chance.choice(styles), chance.randrange(18, 30) / 20)(text), text


def _examples(corpora: Path) -> Iterator[_Example]:
    whisper = load_plugin("recognizers", "whisper")(Settings(whisper_model="small"))
    for number, (samples, text) in enumerate(_speech(corpora)):
        labels = [PHONES.index(phone) for phone in pronouncer("ja").of(text) if phone in PHONES]
        if len(samples) < (_LENGTHS[-1] / 50 - 1) * RATE and len(labels) < len(samples) / 640:
            noisy = in_noise(samples, corpora, (5, 10, 10, 15, 30)[number % 5], 10_000 + number)
            yield whisper.model.encoder.encode(noisy).frames(BLOCK).astype(np.float16), labels


def _batches(examples: list[_Example], chance: random.Random) -> list[tuple[int, list[_Example]]]:
    batches = []
    for shorter, length in zip((0, *_LENGTHS), _LENGTHS, strict=False):
        own = [one for one in examples if shorter < len(one[0]) <= length]
        chance.shuffle(own)
        batches += [(length, own[n : n + _BATCH]) for n in range(0, len(own) - _BATCH + 1, _BATCH)]
    return chance.sample(batches, len(batches))


def _padded(rows: list[Any], length: int, kind: Any) -> tuple[Any, Any]:
    """The rows at one length, and ones where they were padded."""
    values = np.zeros((len(rows), length, *np.shape(rows[0])[1:]), kind)
    for padded, row in zip(values, rows, strict=True):
        padded[: len(row)] = row
    return values, np.array([np.arange(length) >= len(row) for row in rows], np.float32)


def train(examples: list[_Example]) -> dict[str, Any]:
    """The weights, by connectionist temporal classification."""
    chance, noise = random.Random(0), np.random.default_rng(0)
    mean = np.mean([frames.mean(0, dtype=np.float32) for frames, _ in examples], 0)
    shapes = {
        "input": (len(mean), _NARROW),
        "hidden": ((2 * REACH + 1) * _NARROW, _HIDDEN),
        "output": (_HIDDEN, len(PHONES)),
    }
    weights = {k: jnp.float32(noise.normal(0, s[0] ** -0.5, s)) for k, s in shapes.items()}
    weights |= {f"{name}_bias": jnp.zeros(shapes[name][1]) for name in ("hidden", "output")}
    steps = _EPOCHS * len(_batches(examples, chance))
    schedule = optax.warmup_cosine_decay_schedule(0, 3e-3, 50, steps)
    optimiser = optax.chain(optax.clip_by_global_norm(1), optax.adamw(schedule, weight_decay=0.1))

    def loss(weights: Any, frames: Any, silent: Any, labels: Any, unused: Any, kept: Any) -> Any:
        scores = jax.vmap(lambda x, k: logits(weights | {"mean": mean}, x, jnp, k))(frames, kept)
        return optax.ctc_loss(scores, silent, labels, unused).sum() / (1 - unused).sum()

    @jax.jit
    def step(weights: Any, state: Any, *batch: Any) -> tuple[Any, Any, Any]:
        value, slopes = jax.value_and_grad(loss)(weights, *batch)
        changes, state = optimiser.update(slopes, state, weights)
        return optax.apply_updates(weights, changes), state, value

    state = optimiser.init(weights)
    for epoch in range(_EPOCHS):
        losses = []
        for length, batch in _batches(examples, chance):
            frames = _padded([one[0] for one in batch], length, np.float32)
            labels = _padded([one[1] for one in batch], length // 2, np.int32)
            kept = noise.random((_BATCH, length, _NARROW), np.float32) > _DROPOUT
            weights, state, value = step(
                weights, state, *frames, *labels, kept / np.float32(1 - _DROPOUT)
            )
            losses.append(float(value))
        print(f"epoch {epoch + 1}: {np.mean(losses):.3f} for each phone", flush=True)
    return weights | {"mean": mean}


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m kowairo.training.commands.phones", description=__doc__
    )
    parser.add_argument("corpora", type=Path, help="holds hts-voices/, noise/ and so on")
    parser.add_argument("--cache", type=Path, default=paths.cache_dir() / "commands")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    if not (kept := options.cache / f"block-{BLOCK}.frames").exists():
        joblib.dump(list(_examples(options.corpora)), kept)
    examples = joblib.load(kept)
    print(
        f"{len(examples)} clips, {sum(len(x) for x, _ in examples) / 3000:.0f} minutes", flush=True
    )
    save_file({name: np.asarray(x, np.float16) for name, x in train(examples).items()}, FILE)


if __name__ == "__main__":
    main()
