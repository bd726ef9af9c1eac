"""Fitting the head that tells a cry from calm speech, on the keyword network's examples."""

from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from kowairo.interfaces import Samples
from kowairo.training.corpora.manifest import Clip
from kowairo.training.turns.phone_examples import PhoneExample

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
    mean, spread = np.mean(means, 0), np.std(means, 0)
    weight = model.fit((np.array(means) - mean) / spread, labels).coef_[0] / spread
    bias = model.intercept_ - mean @ weight
    return {"weight": weight.astype(np.float32), "bias": bias.astype(np.float32)}
