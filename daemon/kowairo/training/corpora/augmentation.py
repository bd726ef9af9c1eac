"""More examples from the same recordings."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from kowairo.interfaces import Samples
from kowairo.training.corpora.channels import rerecorded
from kowairo.training.corpora.corpus import Example
from kowairo.training.corpora.degradation import cropped, degraded

_CALM_A_SESSION = 3


def copies(
    examples: Sequence[Example],
    count: int,
    change: Callable[..., Samples] = degraded,
    **options: object,
) -> list[Example]:
    """`count` copies of each example through `change`, whose seed depends on its clip alone."""
    return [
        replace(example, change=partial(change, seed=seed, **options), session=seed)
        for example in examples
        for seed in range(_seed(example), _seed(example) + count)
    ]


def sessions(
    examples: Sequence[Example],
    number: int,
    rooms: Sequence[Path],
    noises: Sequence[Path],
    seconds: tuple[float, float] | None = None,
) -> list[Example]:
    """A copy of each example in a random channel. Each `number` gives other channels.

    A speaker's examples are dealt into sessions that share a channel and hold a few calm ones,
    which serve as that session's baseline. With `seconds`, a copy is cut to a length in that
    range and loses its text.
    """
    by_speaker = defaultdict(list)
    for example in examples:
        by_speaker[example.corpus, example.clip.speaker].append(example)
    result = []
    for speaker, own in by_speaker.items():
        count = max(1, sum(example.calm for example in own) // _CALM_A_SESSION)
        own.sort(key=lambda example: (example.calm, _hash(_seed(example), number)))
        for index, example in enumerate(own):
            session = _hash(speaker, number, index % count)
            seed = _hash(_seed(example), number)
            change = partial(rerecorded, seed=seed, session=session, rooms=rooms, noises=noises)
            if seconds:
                change = partial(_cut_first, change=change, seed=seed, seconds=seconds)
            clip = replace(example.clip, text="") if seconds else example.clip
            result.append(replace(example, clip=clip, change=change, session=session))
    return result


def _cut_first(
    samples: Samples, change: Callable[[Samples], Samples], seed: int, seconds: tuple[float, float]
) -> Samples:
    return change(cropped(samples, seed, seconds))


def _seed(example: Example) -> int:
    return _hash(example.clip.path.name, example.clip.span)


def _hash(*values: object) -> int:
    return zlib.crc32(repr(values).encode())
