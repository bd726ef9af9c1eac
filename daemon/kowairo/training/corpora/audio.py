"""An example's audio, and what identifies it."""

import hashlib
from functools import lru_cache
from pathlib import Path

from kowairo.audio.conversion import read_audio
from kowairo.audio.utterances import LONGEST_WHOLE_S
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Samples
from kowairo.training import cache
from kowairo.training.corpora.corpus import Example
from kowairo.training.corpora.manifest import Clip

_LONGEST_SESSION_S = 4 * 3600
_LFS_POINTER = b"version https://git-lfs"


def fingerprint(clip: Clip) -> int:
    """A number of 63 bits that follows a clip's content, whatever its file is called."""
    try:
        if not clip.path.is_file():
            raise KowairoError(f"cannot find {clip.path}; paths are relative to the manifest")
        with clip.path.open("rb") as file:
            if file.read(len(_LFS_POINTER)) == _LFS_POINTER:
                raise KowairoError(
                    f"{clip.path} is a Git LFS pointer, not audio; run git lfs pull in its corpus"
                )
        identity = repr((cache.content(clip.path), clip.channel, clip.span))
    except OSError as error:
        raise KowairoError(f"cannot read {clip.path}: {error.strerror}") from error
    return int.from_bytes(hashlib.sha256(identity.encode()).digest()[:8], "big") >> 1


def read_example(example: Example, channel: int | None = None) -> Samples:
    """The example's samples, after its change if it has one."""
    clip = example.clip
    if clip.span is None:
        samples = read_audio(clip.path, channel, LONGEST_WHOLE_S)
    else:
        start, end = (max(0, round(seconds * RATE)) for seconds in clip.span)
        samples = _session(clip.path, clip.channel, cache.content(clip.path))[start:end]
    if not samples.any() or len(samples) > LONGEST_WHOLE_S * RATE:
        raise KowairoError(f"an utterance in {clip.path} is silent, empty or over a minute long")
    return example.change(samples) if example.change else samples


@lru_cache(2)
def _session(path: Path, channel: int | None, _content: object) -> Samples:
    """`_content` keeps a changed file from being taken for the old one."""
    return read_audio(path, channel, _LONGEST_SESSION_S)
