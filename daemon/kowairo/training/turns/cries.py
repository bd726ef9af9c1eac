"""Fitting the head that tells a cry from calm speech, on the keyword network's examples."""

from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from kowairo.interfaces import Samples
from kowairo.training.corpora.manifest import Clip
from kowairo.training.turns.phone_examples import PhoneExample
from kowairo.training.turns.regression import linear_head

_CALM, _CRIES = ("", "neutral", "sad", "bored"), ("angry", "fear")
_AROUSED = 0.25  # Where listeners voted, an acted cry counts only if they heard this much arousal.
_WORD_FRAMES, _PENALTY = 50, 100.0


def cry_head(clips: Sequence[Clip], examples: Iterable[PhoneExample]) -> dict[str, Samples]:
    """A logistic regression on single seconds of speech."""
    means, labels = [], []
    for clip, example in zip(clips, examples, strict=True):
        cry = clip.emotion in _CRIES and (clip.arousal is None or clip.arousal > _AROUSED)
        if cry or clip.emotion in _CALM:
            pieces = np.array_split(example.frames, max(1, len(example.frames) // _WORD_FRAMES))
            for piece in pieces[: 3 if clip.emotion else 1]:  # Most of the clips are read calmly.
                means.append(piece.mean(0, dtype=np.float32))
                labels.append(cry)
    model = LogisticRegression(C=1 / _PENALTY, class_weight="balanced", max_iter=500)
    return linear_head(model, np.array(means), np.array(labels))
