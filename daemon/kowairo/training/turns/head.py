"""Fitting the head that hears the end of a turn, and how its odds combine with the words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold

from kowairo.config import Settings
from kowairo.interfaces import Samples, load_plugin
from kowairo.language.completeness import Ending, ending_of
from kowairo.language.turns import BY_WORDS_ALONE, WEIGHED, Scale, Turn, scale_name
from kowairo.training.turns.examples import recorded_silences, synthetic_silences
from kowairo.training.turns.pauses import words_follow

Labels = NDArray[np.bool_]

_PENALTY = 0.3
"""The weight of the head's squared length, beside the summed loss of inputs of unit length."""
_STEPS = 300
_CERTAIN = 100.0  # This is the score of an ending that the voice cannot overrule.
_ALLOWED_CUTS = {"ja": 0.1, "en": 0.2, "other": 0.2}
"""The share of pauses that may end the turn. It is balanced against `_ALLOWED_WAITS`."""
_ALLOWED_WAITS = 0.1
_CLOSED_EARLY = 0.75
"""The share of ends that close early. Closing more of them would cut more short pauses."""


@dataclass(frozen=True)
class HeardSilence:
    """A pause or an end, as the recogniser heard it."""

    recording: str
    speaker: str
    language: str
    final: bool
    typical: bool
    """It is a true pause or an end, in real speech. The scales are fitted on these alone."""
    text: str
    features: Samples


def heard_silences(corpora: Path) -> list[HeardSilence]:
    recognizer = load_plugin("recognizers", "whisper")(Settings(whisper_model="small"))
    return [
        HeardSilence(
            str(clip.path),
            clip.speaker,
            clip.language,
            silence.final,
            silence.long and source is recorded_silences,
            *recognizer.turn_features(silence.samples, clip.language),
        )
        for source in (recorded_silences, synthetic_silences)
        for clip, silence in source(corpora)
    ]


def without_false_pauses(heard: Sequence[HeardSilence]) -> list[HeardSilence]:
    """A silence before a click or a breath at the end of a recording is no pause."""
    kept = []
    for _, group in groupby(heard, lambda silence: silence.recording):
        *pauses, last = group
        kept += [p for p in pauses if not last.final or words_follow(p.text, last.text)] + [last]
    return kept


def logistic(inputs: Samples, labels: Labels, penalty: float) -> tuple[Samples, float]:
    """The weights and the bias of a logistic regression with a penalty on squared weights."""

    def loss(fitted: jax.Array, inputs: jax.Array, labels: jax.Array) -> jax.Array:
        losses = optax.sigmoid_binary_cross_entropy(inputs @ fitted[1:] + fitted[0], labels)
        return losses.sum() + penalty / 2 * jnp.square(fitted[1:]).sum()

    optimizer = optax.adam(optax.cosine_decay_schedule(0.2, _STEPS))

    @jax.jit
    def step(fitted: jax.Array, state: optax.OptState, *data: jax.Array) -> tuple[jax.Array, ...]:
        updates, state = optimizer.update(jax.grad(loss)(fitted, *data), state)
        return fitted + updates, state

    fitted, data = jnp.zeros(inputs.shape[1] + 1), (jnp.asarray(inputs), jnp.float32(labels))
    state = optimizer.init(fitted)
    for _ in range(_STEPS):
        fitted, state = step(fitted, state, *data)
    return np.asarray(fitted[1:]), float(fitted[0])


def _head(features: Samples, final: Labels) -> dict[str, Samples]:
    mean, spread = features.mean(0), features.std(0) * np.float32(np.sqrt(features.shape[1]))
    weight, bias = logistic((features - mean) / spread, final, _PENALTY)
    return {"weight": weight / spread, "bias": np.array([bias - mean @ (weight / spread)], "f4")}


def fit(heard: Sequence[HeardSilence]) -> tuple[dict[str, Samples], dict[str, Scale]]:
    """The head, and a scale for each language. Scales are fitted on speakers held out of heads."""
    features, final = np.array([s.features for s in heard]), np.array([s.final for s in heard])
    odds = np.zeros(len(heard), np.float32)
    for used, held in GroupKFold(5).split(features, groups=[s.speaker for s in heard]):
        head = _head(features[used], final[used])
        odds[held] = features[held] @ head["weight"] + head["bias"]
    scales = {}
    for name, allowed_cuts in _ALLOWED_CUTS.items():
        own = [n for n, s in enumerate(heard) if s.typical and scale_name(s.language) == name]
        endings = [ending_of(heard[n].text, heard[n].language) for n in own]
        scales[name] = _scale(odds[own], endings, final[own], allowed_cuts)
    return _head(features, final), scales


def _scale(odds: Samples, endings: Sequence[Ending], final: Labels, allowed_cuts: float) -> Scale:
    """The lower threshold leaves the same room to the allowed cuts and to the allowed waits."""
    kinds = np.array([[ending is kind for kind in WEIGHED] for ending in endings])
    inputs, weighed = np.column_stack([odds, kinds]).astype(np.float32), kinds.any(1)
    weight, _ = logistic(inputs[weighed], final[weighed], penalty=0.5)
    waiting = [BY_WORDS_ALONE[ending] is Turn.UNFINISHED for ending in endings]
    scores = np.where(weighed, inputs @ weight, np.where(waiting, -_CERTAIN, _CERTAIN))
    cuts = (scores[~final] >= scores[:, None]).mean(1) / allowed_cuts
    waits = (scores[final] < scores[:, None]).mean(1) / _ALLOWED_WAITS
    unfinished = scores[np.maximum(cuts, waits).argmin()]
    finished = max(unfinished, np.quantile(scores[final], 1 - _CLOSED_EARLY))
    voice, *offsets, low, high = (round(float(x), 3) for x in (*weight, unfinished, finished))
    return Scale(voice, {k.value: x for k, x in zip(WEIGHED, offsets, strict=True)}, low, high)
