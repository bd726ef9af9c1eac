"""Recognising a decoder that has begun to repeat itself."""

from collections.abc import Sequence


def without_repeats(tokens: Sequence[int], copies: int = 4) -> list[int]:
    """`tokens` up to and including the first turn of a loop that runs `copies` times to the end."""
    kept = len(tokens)
    for period in range(1, len(tokens) // copies + 1):
        start = len(tokens) - period
        while start and tokens[start - 1] == tokens[start - 1 + period]:
            start -= 1
        if len(tokens) - start >= copies * period:
            kept = min(kept, start + period)
    return list(tokens[:kept])
