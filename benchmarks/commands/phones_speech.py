"""What the phone network learns from: Whisper's encodings of speech in noise, with its phones."""

import pickle
import zlib
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import soxr
from benchmarks.commands.phones_texts import sentence
from benchmarks.commands.phones_voices import stranger
from benchmarks.speakers.adaptation_speech import noises, noisy, sentences, styles

from kowairo import paths
from kowairo.audio.conversion import read_audio
from kowairo.audio.utterances import whole_utterance
from kowairo.config import Settings
from kowairo.interfaces import RATE, Samples, load_plugin
from kowairo.models import store
from kowairo.training.corpora import degradation
from kowairo.training.corpora.manifest import Clip, read_manifest
from kowairo.training.emotion.shipped import steady_noises
from kowairo_plugins.openjtalk.frontend import JapaneseReader
from kowairo_plugins.whisper import encoder
from kowairo_plugins.whisper.scoring import STEP
from kowairo_plugins.whisper.silence import ShortWindow

Example = tuple[np.ndarray, list[str]]
_Speech = Iterator[tuple[Samples, str]]

_STRANGERS, _LINES = 60, 10  # in one part
_PARTS = {"mei": 8, "nitech": 5, "real": 8}


def parts(data: Path, nitech: Path) -> Iterator[tuple[str, Callable[[], list[Example]]]]:
    """Each part's speaker, and a function that makes the part or finds it in the cache folder."""
    clips = read_manifest(data / "corpora/commonvoice-ja/manifest.tsv")
    voices = {"mei": list(styles(data, "mei").values()), "nitech": [nitech]}
    for number in range(max(_PARTS.values())):
        sources = {
            name: partial(_synthetic, data, files)
            for name, files in voices.items()
            if number < _PARTS[name]
        }
        for name in sorted({clip.speaker for clip in clips if clip.value("split") != "test"}):
            sources[name] = partial(_real, [clip for clip in clips if clip.speaker == name])
        for name, source in sources.items():
            yield name, partial(_examples, data, f"{name}-{number}", source)


def _synthetic(data: Path, files: list[Path], random: np.random.Generator) -> _Speech:
    written = [text for text in sentences(data, "recitation")[150:] if len(text) < 30]
    for number in range(_STRANGERS):
        voice = stranger(files[number % len(files)], random)
        for _ in range(_LINES):
            text = random.choice(written) if random.random() < 0.04 else sentence(random)
            samples = voice.synthesize(text, random.uniform(0.85, 1.35))
            if not np.isfinite(samples).all():  # the changed spectra made the vocoder unstable
                continue
            loud = np.flatnonzero(np.abs(samples) > np.abs(samples).max() / 50)
            speech = samples[max(loud[0] - 800, 0) : loud[-1] + 800] / np.abs(samples).max()
            margins = random.integers([1000, 300], [6000, 4000])
            yield np.pad(speech * np.float32(0.5), margins), text


def _real(clips: list[Clip], random: np.random.Generator) -> _Speech:
    for clip in clips:
        stretch = random.uniform(0.82, 1.2)  # another length of vocal tract, and another pace
        yield soxr.resample(_cut(clip.path), RATE, 100 * round(160 * stretch)), clip.text


@cache
def _cut(file: Path) -> Samples:
    return whole_utterance(
        read_audio(file), load_plugin("detectors", "silero")(), Settings()
    ).samples


def _examples(
    data: Path, name: str, source: Callable[[np.random.Generator], _Speech]
) -> list[Example]:
    file = paths.cache_dir() / "benchmarks" / f"phones-{name}.pickle"
    if not file.exists():
        root, random = (
            store.locate("whisper-base"),
            np.random.default_rng(zlib.crc32(name.encode())),
        )
        window, sounds = ShortWindow(encoder.load(root, threads=1), root), noises(data, "dev")
        sounds, examples = sounds[: len(sounds) // 2], []  # the long noise is kept for choosing
        recordings = steady_noises(data / "corpora")
        for clean, text in source(random):
            samples = _heard(clean, sounds, recordings, random)
            frames = np.array(window.encode(samples))[0, : len(samples) // STEP]
            examples.append((frames.astype("f2"), JapaneseReader().phones(text)))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(pickle.dumps(examples))
    return pickle.loads(file.read_bytes())


def _heard(
    samples: Samples,
    sounds: list[Samples],
    recordings: tuple[Path, ...],
    random: np.random.Generator,
) -> Samples:
    seed, chance, snr_db = random.integers(1 << 30), random.random(), random.uniform(3, 15)
    if chance < 0.3:
        samples = noisy(samples, sounds, snr_db, seed)
    elif chance < 0.55:
        samples = noisy(samples, [degradation.noise(len(samples), random)], snr_db, seed)
    elif chance < 0.8:
        samples = degradation.degraded(samples, seed)
    elif chance < 0.87:
        samples = degradation.distant(samples, seed, recordings)
    else:
        samples = noisy(samples, sounds, random.uniform(20, 70), seed)
    return samples * np.float32(10 ** random.uniform(-1.2, 0) / np.abs(samples).max())
