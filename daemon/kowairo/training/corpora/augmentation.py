"""More takes from the same recordings."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from kowairo.interfaces import Samples
from kowairo.training.corpora.corpus import Example
from kowairo.training.corpora.degradation import degraded


def copies(
    examples: Sequence[Example],
    count: int,
    change: Callable[..., Samples] = degraded,
    **options: object,
) -> list[Example]:
    """`count` copies of each take through `change`, whose seed depends on that take alone."""
    return [
        replace(example, change=partial(change, seed=_seed(example) + number, **options))
        for example in examples
        for number in range(count)
    ]


def _seed(example: Example) -> int:
    return zlib.crc32(repr((example.clip.path.name, example.clip.span)).encode())
