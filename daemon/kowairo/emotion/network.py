"""Small networks that follow the embedding through an utterance, evaluated in NumPy.

The mean of the embedding loses the order of events, and counts the pauses like the speech.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from kowairo.interfaces import Samples

Weights = Mapping[str, Samples]
"""One network: an array of each of `shapes`."""


def shapes(width: int, hidden: int, outputs: int) -> dict[str, tuple[int, ...]]:
    """The shapes of a network's arrays, for moments of `width` values."""
    return {
        **{"input": (width, hidden), "input_bias": (hidden,)},
        **{"context": (3 * hidden, hidden), "context_bias": (hidden,)},
        **{"gate": (hidden, 1), "gate_bias": (1,)},
        **{"output": (hidden, outputs), "output_bias": (outputs,)},
    }


def forward(weights: Weights, moments: Any, present: Any, xp: Any = np) -> Any:
    """One network's outputs for moments of shape (utterances, steps, width).

    `present` has shape (utterances, steps, 1), and is 0 where an utterance is padded. Training
    passes JAX's NumPy as `xp`.
    """
    first = xp.maximum(moments @ weights["input"] + weights["input_bias"], 0) * present
    edge = xp.zeros_like(first[:, :1])
    before, after = (
        xp.concatenate([edge, first[:, :-1]], 1),
        xp.concatenate([first[:, 1:], edge], 1),
    )
    around = xp.concatenate([before, first, after], 2)
    second = first + xp.maximum(around @ weights["context"] + weights["context_bias"], 0)
    # A gate says how much each moment counts.
    gates = present / (
        1 + xp.exp(-xp.clip(second @ weights["gate"] + weights["gate_bias"], -20, 20))
    )
    pooled = (gates * second).sum(1) / gates.sum(1)
    return pooled @ weights["output"] + weights["output_bias"]


def outputs(networks: Sequence[Weights], utterances: Iterable[Samples]) -> Samples:
    """The networks' mean for the moments of each utterance: shape (utterances, outputs)."""
    found = []
    for utterance in utterances:
        moments = np.asarray(utterance, np.float32)[None]
        present = np.ones_like(moments[..., :1])
        found.append(np.mean([forward(each, moments, present)[0] for each in networks], 0))
    return np.array(found)
