"""Speech for the adaptation and command benchmarks: synthetic emotional voices, and noise."""

import hashlib
import os
import re
from functools import cache
from pathlib import Path

import numpy as np
import soundfile

from kowairo import paths
from kowairo.audio.conversion import read_audio
from kowairo.interfaces import RATE, Samples, load_plugin

VOICES = ("mei", "takumi", "tohoku-f01")
_MARGIN = RATE // 2


def private_profiles(folder: str) -> None:
    """From now on keep profiles in `folder`, apart from the user's own."""
    models = paths.data_dir() / "models"
    os.environ["XDG_DATA_HOME"] = folder
    paths.data_dir().mkdir()
    (paths.data_dir() / "models").symlink_to(models)


def styles(data: Path, voice: str) -> dict[str, Path]:
    """A voice's emotional styles, by name."""
    files = sorted((data / "corpora/hts-voices" / voice).glob("*.htsvoice"))
    return {re.split("[-_]", file.stem)[-1].replace("normal", "neutral"): file for file in files}


def sentences(data: Path, part: str) -> list[str]:
    """The ITA corpus's "emotion" or "recitation" sentences."""
    lines = (data / f"corpora/ita-text/{part}_transcript_utf8.txt").read_text("utf-8").splitlines()
    return [line.split(":")[1].split(",")[0] for line in lines if line]


def spoken(style: Path, text: str) -> Path:
    """A recording of `text` in a quiet room, rendered once and then kept in the cache folder."""
    digest = hashlib.sha256(f"{style.name} {text}".encode()).hexdigest()[:16]
    file = paths.cache_dir() / "benchmarks" / f"{digest}.flac"
    if not file.exists():
        speech = _synthesizer(style).synthesize(text)
        samples = np.pad(speech * (0.5 / np.abs(speech).max()), _MARGIN)
        samples += np.random.default_rng(int(digest, 16)).normal(0, 1e-4, len(samples))
        file.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(draft := file.with_suffix(".part"), samples, RATE, format="FLAC")
        draft.rename(file)
    return file


def noises(data: Path, split: str) -> list[Samples]:
    """Household and outdoor noise. The "dev" and "test" splits share no recording."""
    long, part = {"dev": ("exercise_bike", "train"), "test": ("doing_the_dishes", "test")}[split]
    folder = data / "corpora/esc-10"
    rows = [line.split("\t") for line in (folder / "manifest.tsv").read_text().splitlines()]
    steady = ("Rain", "Sea waves", "Helicopter", "Fire crackling", "Chainsaw")
    clips = [read_audio(folder / row[0]) for row in rows if row[1] in steady and row[3] == part]
    return clips + [read_audio(data / f"corpora/noise/{long}.wav")] * len(clips)


def noisy(samples: Samples, noise: list[Samples], snr_db: float, seed: int) -> Samples:
    """`samples` with one of the noises, `snr_db` below the speech (not counting its pauses)."""
    random = np.random.default_rng(seed)
    chosen = noise[random.integers(len(noise))]
    piece = np.resize(np.roll(chosen, -random.integers(len(chosen))), len(samples))
    powers = np.mean(samples[: len(samples) // 320 * 320].reshape(-1, 320) ** 2, axis=1)
    speech = powers[powers > powers.max() / 1000].mean()
    gain = np.sqrt(speech / (np.mean(piece**2) + 1e-12) / 10 ** (snr_db / 10))
    return (samples + gain * piece).astype(np.float32)


@cache
def _synthesizer(style: Path):
    return load_plugin("synthesizers", "openjtalk")("ja", str(style))
