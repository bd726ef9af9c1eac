"""Small networks that follow the embedding through an utterance, evaluated in NumPy.

The mean of the embedding loses the order of events, and counts the pauses like the speech.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kowairo.interfaces import Samples

Weights = Mapping[str, Samples]
"""One network: an array of each of `shapes`."""


def shapes(width: int, hidden: int, outputs: int) -> dict[str, tuple[int, ...]]:
    """Of a network's arrays, for moments of `width` values."""
    return {
        **{"input": (width, hidden), "input_bias": (hidden,)},
        **{"context": (3 * hidden, hidden), "context_bias": (hidden,)},
        **{"gate": (hidden, 1), "gate_bias": (1,)},
        **{"output": (hidden, outputs), "output_bias": (outputs,)},
    }


@dataclass(frozen=True)
class Pass:
    """What a network makes of utterances that are laid end to end. Rows are moments."""

    first: Samples
    around: Samples
    """`first` before, at and after each moment."""
    second: Samples
    gates: Samples
    """How much each moment counts, from 0 to 1."""
    shares: Samples
    """`gates`, scaled so that an utterance's add up to 1."""
    pooled: Samples
    """A row for each utterance."""


def forward(weights: Weights, moments: Samples, lengths: NDArray[np.int64]) -> Pass:
    """Everything but the output layer."""
    starts = np.cumsum(lengths) - lengths
    first = np.maximum(moments @ weights["input"] + weights["input_bias"], 0)
    before, after = np.roll(first, 1, 0), np.roll(first, -1, 0)
    before[starts], after[starts - 1] = 0, 0
    around = np.hstack([before, first, after])
    second = first + np.maximum(around @ weights["context"] + weights["context_bias"], 0)
    gates = 1 / (1 + np.exp(-np.clip(second @ weights["gate"] + weights["gate_bias"], -20, 20)))
    shares = gates / np.repeat(np.add.reduceat(gates, starts), lengths, 0)
    return Pass(first, around, second, gates, shares, np.add.reduceat(shares * second, starts))


def outputs(networks: Sequence[Weights], utterances: Sequence[Samples]) -> Samples:
    """The networks' mean for the moments of each utterance: shape (utterances, outputs)."""
    found = []
    for start in range(0, len(utterances), 256):
        some = utterances[start : start + 256]
        moments, lengths = np.concatenate(some, dtype=np.float32), np.array(list(map(len, some)))
        each = [
            forward(w, moments, lengths).pooled @ w["output"] + w["output_bias"] for w in networks
        ]
        found.append(np.mean(each, 0))
    return np.concatenate(found)
