"""Which recordings the judgement of turns learns from."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kowairo.audio.conversion import read_audio
from kowairo.training.corpora.degradation import degraded
from kowairo.training.corpora.manifest import Clip, read_manifest
from kowairo.training.turns.pauses import Silence, silences

_SHORTEST_PAUSE = 5
"""Pauses of 160 ms are learned from, since longer ones are rare in read speech."""
_OTHER_LANGUAGES = "zh tr nl fr pl sv id it de cs vi ru th hi ca es pt uk"
_SOURCES = (
    # These are the corpus, its languages, how many clips are read, and the share of ends kept.
    ("commonvoice-ja", "ja", 275, 1.0),
    ("commonvoice-world", "en", 60, 1.0),
    ("speechocean", "en", 1162, 0.5),
    ("crema-d", "en", 130, 1.0),
    ("speech-commands", "en", 40, 1.0),
    ("emodb", "de", 80, 1.0),
    ("commonvoice-world", _OTHER_LANGUAGES, 600, 0.3),
)


def training_clips(corpora: Path, name: str, languages: str, count: int) -> list[Clip]:
    """Up to `count` clips of a corpus in the given languages, never from its test split."""
    clips = [
        clip
        for clip in read_manifest(corpora / name / "manifest.tsv")
        if clip.value("split") != "test" and clip.language in languages.split()
    ]
    return [clips[index] for index in np.random.default_rng(0).permutation(len(clips))[:count]]


def training_silences(corpora: Path) -> Iterator[tuple[Clip, Silence]]:
    """Pauses and ends. Every fourth clip is heard through a synthetic room and microphone."""
    for name, languages, count, share in _SOURCES:
        for number, clip in enumerate(training_clips(corpora, name, languages, count)):
            random, samples = np.random.default_rng(number), read_audio(clip.path)
            if number % 4 == 3:
                samples = degraded(samples, number)
            # An end is cut as short as the pauses are, or the cut would tell them apart.
            kept = int(random.integers(_SHORTEST_PAUSE - 2, 12))
            for silence in silences(samples, clip.text, _SHORTEST_PAUSE, kept):
                if not silence.final or random.random() < share:
                    yield clip, silence
