"""Synthetic Japanese in emotional styles, from HTS voices and the ITA sentences."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from kowairo.audio.wav import write_wav
from kowairo.errors import KowairoError
from kowairo.files import read_text
from kowairo.interfaces import Synthesizer, load_plugin
from kowairo.training import cache as store
from kowairo.training.corpora.categories import PLACES, category
from kowairo.training.corpora.corpus import Example
from kowairo.training.corpora.manifest import Clip
from kowairo.training.parallel import spread

_LONGEST_SENTENCE = 22  # characters


def sentences(folder: Path) -> list[str]:
    """The shorter sentences of the ITA corpus."""
    text = "\n".join(read_text(file) for file in sorted(folder.glob("*_transcript_utf8.txt")))
    if not text:
        raise KowairoError(f"{folder} has no ITA transcripts; see docs/training.md")
    return [found for found in re.findall(r":(.*?),", text) if len(found) <= _LONGEST_SENTENCE]


def readings(
    folder: Path, texts: Sequence[str], count: int, styles: Container[str] = PLACES
) -> list[Example]:
    """`count` of the `texts` in these styles of the voice in `folder`, rendered into the cache."""
    random = np.random.default_rng(0)
    clips = [
        Clip(voice, folder.name, str(text), "ja", emotion=style)
        for voice in sorted(folder.glob("*.htsvoice"))
        if (style := category(re.split("[-_]", voice.stem)[-1])) in styles
        for text in random.choice(texts, count, replace=False)
    ]
    if not clips:
        raise KowairoError(f"{folder} has no .htsvoice files; see docs/training.md")
    rendered = spread(_rendered, clips, count, "synthesis")
    return [Example(clip, folder.parent.name, PLACES[clip.emotion]) for clip in rendered]


def _rendered(clips: Sequence[Clip]) -> list[Clip]:
    """Each clip's path names its voice, and is replaced by that of its reading."""
    results = []
    for clip in clips:
        path = store.folder() / "speech" / f"{store.key(store.content(clip.path), clip.text)}.wav"
        if not path.exists():
            samples = _voice(clip.path).synthesize(clip.text)
            write_wav(path, samples / (2 * np.abs(samples).max()))
        results.append(replace(clip, path=path))
    return results


@cache
def _voice(file: Path) -> Synthesizer:
    return load_plugin("synthesizers", "openjtalk")("ja", str(file))
