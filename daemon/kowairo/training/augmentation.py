"""More takes from the same recordings."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from kowairo.interfaces import Samples
from kowairo.training.corpus import Take
from kowairo.training.degradation import degraded


def copies(
    takes: Sequence[Take], count: int, change: Callable[..., Samples] = degraded, **options: object
) -> list[Take]:
    """`count` copies of each take through `change`, whose seed depends on that take alone."""
    return [
        replace(take, change=partial(change, seed=_seed(take) + number, **options))
        for take in takes
        for number in range(count)
    ]


def _seed(take: Take) -> int:
    return zlib.crc32(repr((take.clip.path.name, take.clip.span)).encode())
