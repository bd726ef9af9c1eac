"""What the keyword network learns from: speech in 30 languages, with its phones.

The phones are model-labelled: they are the texts as eSpeak NG and Open JTalk read them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from kowairo.audio.conversion import read_audio
from kowairo.config import Settings
from kowairo.interfaces import RATE, Samples, load_plugin
from kowairo.language.broad_phones import ACCENTS, broad_phones
from kowairo.training import cache
from kowairo.training.corpora import synthetic
from kowairo.training.corpora.degradation import degraded, resized
from kowairo.training.corpora.manifest import Clip
from kowairo.training.corpora.rooms import with_noise
from kowairo.training.turns.clips import training_clips
from kowairo.training.turns.scenes import trimmed

_WORLD = "ar ca cs cy de el en eo es et eu fa fi fr hi hu ia id it ka lv mt nl pl pt ro ru sv tr"
_SOURCES = (
    # These are the corpus, its languages, the most clips, and how many versions each one has.
    ("commonvoice-world", _WORLD, 1000, 1),
    ("commonvoice-world", "en", 50, 2),
    ("commonvoice-ja", "ja", 150, 3),
    ("speechocean", "en", 900, 1),
    ("crema-d", "en", 400, 1),
    ("emodb", "de", 200, 1),
    ("speech-commands", "en", 60, 1),
)
_SYNTHETIC_A_STYLE = 50
_WINDOW_ROWS = (16, 36)
"""Speech is encoded in pieces of this many rows of 40 ms, as it is when keywords are sought."""
_ROW = RATE // 25


@dataclass(frozen=True)
class PhoneExample:
    frames: Samples
    """The encoder's output, in half precision."""
    phones: str


def phone_examples(corpora: Path) -> Iterator[PhoneExample]:
    """An example for each of `network_clips`. The frames are kept in the feature cache."""
    ear = load_plugin("recognizers", "whisper")(Settings(whisper_model="small")).keyword_ear()
    clips = network_clips(corpora)
    others = np.random.default_rng(0).permutation(len(clips))
    for language, group in groupby(enumerate(clips), lambda numbered: numbered[1].language):
        numbers, own = zip(*group, strict=True)
        accent = ACCENTS.get(language, (None,))[0]
        labels = broad_phones([clip.text for clip in own], language, accent)
        for number, clip, phones in zip(numbers, own, labels, strict=True):
            name = cache.key("phones", cache.content(clip.path), number, phones, _WINDOW_ROWS)
            if not (example := cache.load(name, PhoneExample)):
                pieces = _pieces(_version(clip, clips[others[number]], number), number)
                frames = np.concatenate([ear.listen(piece).frames for piece in pieces])
                cache.store(name, example := PhoneExample(frames.astype(np.float16), phones))
            yield example


def network_clips(corpora: Path) -> list[Clip]:
    """The clips by language. None is from a `dev` split, on which the thresholds are fitted."""
    clips = []
    for name, languages, count, versions in _SOURCES:
        clips += training_clips(corpora, name, languages, count, without="dev") * versions
    texts = synthetic.sentences(corpora / "ita-text")
    readings = synthetic.readings(corpora / "hts-voices" / "mei", texts, _SYNTHETIC_A_STYLE)
    return sorted([*clips, *(one.clip for one in readings)], key=lambda clip: clip.language)


def _version(clip: Clip, other: Clip, seed: int) -> Samples:
    """Most speech is heard through a synthetic room, and some of it over another voice."""
    random, samples = np.random.default_rng([seed, 1]), read_audio(clip.path)
    samples = resized(np.pad(trimmed(samples, 35, margin=3), RATE // 10), seed, (0.85, 1.1))
    if random.random() < 0.12:
        return with_noise(samples, trimmed(read_audio(other.path)), random.uniform(3, 12))
    return degraded(samples, seed) if random.random() < 0.65 else samples


def _pieces(samples: Samples, seed: int) -> list[Samples]:
    rows = len(samples) // _ROW
    count = max(1, round(rows / np.random.default_rng(seed).integers(*_WINDOW_ROWS)))
    return [
        piece.ravel() for piece in np.array_split(samples[: rows * _ROW].reshape(-1, _ROW), count)
    ]
