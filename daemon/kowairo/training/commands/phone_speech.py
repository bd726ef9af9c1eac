"""What the phone network learns from: Whisper's encodings of speech in noise, with its sound."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import joblib
import numpy as np

from kowairo.audio.conversion import read_audio
from kowairo.audio.utterances import whole_utterance
from kowairo.commands.phone_network import BLOCKS
from kowairo.config import Settings
from kowairo.interfaces import Samples, load_plugin
from kowairo.language.pronunciation import pronouncer
from kowairo.training.commands.phone_texts import Babbler
from kowairo.training.commands.strangers import stranger
from kowairo.training.corpora import degradation
from kowairo.training.corpora.manifest import Clip, read_manifest
from kowairo.training.corpora.rooms import in_room, training_rooms, with_noise

HELD_OUT = ("nitech", "cv031", "cv032")
"""The speakers of the trials, whom the network does not hear in its first stage."""
FIRST_STAGE = "phones-first-stage.safetensors"
STEPS = 24
"""The cache keeps frames as 8-bit integers, with this many steps to a standard deviation."""
_STRANGERS, _LINES = 40, 10
"""A part has this many speakers, each of whom says this many sentences."""
_PARTS = {"mei": 7, "nitech": 5}
_REAL_PARTS = 3

Encoded = tuple[Any, str]
"""An utterance's frames and its sound."""
_Speech = Iterator[tuple[Samples, str]]


def parts(corpora: Path, nitech: Path, folder: Path) -> Iterator[tuple[str, Callable[[], Any]]]:
    """Each part's speaker, and a function that makes the part or finds it in `folder`."""
    clips = read_manifest(corpora / "commonvoice-ja/manifest.tsv")
    readers = sorted({clip.speaker for clip in clips if clip.value("split") != "test"})
    voices = {"mei": sorted((corpora / "hts-voices/mei").glob("*.htsvoice")), "nitech": [nitech]}
    for number in range(max(_PARTS.values())):
        sources = {
            name: partial(_synthetic, files)
            for name, files in voices.items()
            if number < _PARTS[name]
        }
        for name in readers if number < _REAL_PARTS else ():
            sources[name] = partial(_real, [clip for clip in clips if clip.speaker == name])
        for name, source in sources.items():
            yield name, partial(_part, corpora, folder / f"{name}-{number}", source)


def _part(corpora: Path, stem: Path, source: Callable[[Any], _Speech]) -> list[Encoded]:
    files = {block: stem.with_suffix(f".block-{block}") for block in BLOCKS}
    if not all(file.exists() for file in files.values()):
        random = np.random.default_rng(zlib.crc32(stem.name.encode()))
        made: dict[int, list[Encoded]] = {block: [] for block in BLOCKS}
        for clean, text in source(random):
            encoded = _encoder().encode(_heard(clean, corpora, random))
            for block in BLOCKS:
                frames = np.clip(np.rint(encoded.frames(block) * STEPS), -127, 127)
                made[block].append((frames.astype(np.int8), pronouncer("ja").of(text)))
        for block, file in files.items():
            joblib.dump(made[block], file)
    by_block = zip(*map(joblib.load, files.values()), strict=True)
    return [(np.hstack([frames for frames, _ in blocks]), blocks[0][1]) for blocks in by_block]


def _synthetic(files: Sequence[Path], random: np.random.Generator) -> _Speech:
    babbler = Babbler(str(random.random()))
    for number in range(_STRANGERS):
        voice = stranger(files[number % len(files)], random)
        for _ in range(_LINES):
            samples = voice.synthesize(text := babbler.sentence(), random.uniform(0.85, 1.35))
            # Changed spectra can make the vocoder unstable.
            if len(samples) and np.isfinite(samples).all():
                peak = np.abs(samples).max()
                loud = np.flatnonzero(np.abs(samples) > peak / 50)
                speech = samples[max(loud[0] - 800, 0) : loud[-1] + 800] / (2 * peak)
                yield np.pad(speech, random.integers([500, 300], [5000, 3500])), text


def _real(clips: Sequence[Clip], random: np.random.Generator) -> _Speech:
    for clip in clips:
        yield (
            degradation.resized(_cut(clip.path), int(random.integers(1 << 30)), (0.82, 1.2)),
            clip.text,
        )


def _heard(samples: Samples, corpora: Path, random: np.random.Generator) -> Samples:
    """`samples` in one of many rooms and noises, or now and then in quiet."""
    seed, chance, snr_db = int(random.integers(1 << 30)), random.random(), random.uniform(2, 16)
    rooms, noises = _surroundings(corpora)
    if chance < 0.5:
        room = rooms[random.integers(len(rooms))] if chance < 0.12 else None
        noise = noises[random.integers(len(noises))]
        return in_room(samples, room, noise, snr_db, random.uniform(0, 10), seed)
    if chance < 0.68:
        return degradation.degraded(samples, seed)
    quiet = random.uniform(20, 70)
    return with_noise(
        samples, degradation.noise(len(samples), random), snr_db if chance < 0.88 else quiet
    )


@cache
def _surroundings(corpora: Path) -> tuple[list[Path], list[Path]]:
    """The rooms and the noises. The benchmarks use other noises."""
    steady = ("Rain", "Sea waves", "Helicopter", "Fire crackling", "Chainsaw", "Clock tick")
    sounds = [
        clip.path
        for clip in read_manifest(corpora / "esc-10/manifest.tsv")
        if clip.value("split") == "train" and clip.value("label") in steady
    ]
    long = [corpora / f"noise/{name}.opus" for name in ("boiler", "running_tap", "washing_machine")]
    return training_rooms(corpora), sounds + long * 5


@cache
def _cut(file: Path) -> Samples:
    return whole_utterance(read_audio(file), _detector(), Settings()).samples


@cache
def _detector() -> Any:
    return load_plugin("detectors", "silero")()


@cache
def _encoder() -> Any:
    return load_plugin("recognizers", "whisper")(Settings(whisper_model="small")).model.encoder
