"""Drawing the networks' training batches, with baselines and borrowed voices."""

import numpy as np
from numpy.typing import NDArray

from kowairo.emotion.classifier import baseline_share
from kowairo.interfaces import Samples
from kowairo.training.emotion.dataset import Dataset

Rows = NDArray[np.int64]

_BASELINE_UTTERANCES = 3
_WITH_BASELINE = 0.4
_OF_ONE_UTTERANCE = 0.3
_IN_ANOTHER_CHANNEL = 0.25
_COPY_WEIGHT = 0.15
_MILDEST = 0.5  # the least share of an emotion that is lent to a borrowed voice
_CATEGORY_WEIGHTS = {"disgust": 0.1, "fear": 0.03, "surprise": 0.2, "bored": 0.03}
"""These count for less, since listeners and corpora agree less on them."""


class _CalmRows:
    """For each row, the other calm rows of its group."""

    def __init__(self, names: NDArray[np.str_], calm: NDArray[np.bool_]) -> None:
        groups = np.unique(names, return_inverse=True)[1]
        self._rows = np.lexsort((~calm, groups))  # each group together, its calm rows first
        self._first = np.searchsorted(groups[self._rows], groups)
        self._own = np.where(calm, np.argsort(self._rows) - self._first, len(calm))
        self.counts = np.bincount(groups, calm).astype(int)[groups] - calm

    def drawn(self, rows: Rows, random: np.random.Generator) -> Rows:
        """Shape (rows, _BASELINE_UTTERANCES). They repeat where there are too few."""
        counts = np.maximum(self.counts[rows, None], 1)
        places = (random.integers(counts) + np.arange(_BASELINE_UTTERANCES)) % counts
        places += (places >= self._own[rows, None]) & (self.counts[rows, None] > 0)
        return self._rows[self._first[rows, None] + places]


def _by_session(data: Dataset) -> _CalmRows:
    sessions = [f"/{example.session}" for example in data.examples]
    calm = np.array([example.calm for example in data.examples])
    return _CalmRows(np.char.add(data.speakers, sessions), calm)


def balanced_weights(data: Dataset) -> Samples:
    """Weights by which a corpus's category counts as the square root of its size."""
    emotions = data.column("emotion")
    cells = np.char.add(np.char.add(data.corpora, "/"), emotions)
    _, places, counts = np.unique(cells, return_inverse=True, return_counts=True)
    importance = [
        _CATEGORY_WEIGHTS.get(example.clip.emotion, 1) * (_COPY_WEIGHT if example.change else 1)
        for example in data.examples
    ]
    return (importance / np.sqrt(counts[places])).astype(np.float32)


def draw_rows(weights: Samples, count: int, random: np.random.Generator) -> Rows:
    """`count` row numbers, each as likely as its weight."""
    return random.choice(len(weights), count, p=weights / weights.sum(dtype=float))


def borrowers(data: Dataset) -> NDArray[np.bool_]:
    """The rows that can borrow a voice, or all rows if most cannot.

    The others only lend theirs. Learned as they are, they would teach that their corpus is calm.
    """
    able = _by_session(data).counts > 1
    return able if able.mean() > 0.5 else np.ones_like(able)


def draw_shifts(
    data: Dataset, weights: Samples, means: Samples, rows: Rows, random: np.random.Generator
) -> Samples:
    """What to add to the embeddings of `rows`. `means` are centred on calm speech.

    A borrowed voice replaces the speaker's calm voice by a calm utterance of any corpus. Every
    emotion then occurs with every microphone, age and language, so none of those can stand for
    neutral. Either the emotion is made milder as well, or a baseline is subtracted as the daemon
    does.
    """
    calm = np.array([example.calm for example in data.examples])
    if not calm.any():
        return np.zeros_like(means[rows])
    session = _by_session(data)
    speaker, lenders = (
        _CalmRows(data.speakers, calm),
        draw_rows(weights * calm, len(rows), random),
    )

    def sometimes(chance: float) -> NDArray[np.bool_]:
        return random.random(len(rows)) < chance

    def mean(some: Rows) -> Samples:
        return np.asarray(sum(means[column] for column in some.T)) / np.float32(some.shape[1])

    elsewhere = sometimes(_IN_ANOTHER_CHANNEL)[:, None]
    baseline = np.where(elsewhere, speaker.drawn(rows, random), session.drawn(rows, random))
    sizes = np.minimum(session.counts[rows], _BASELINE_UTTERANCES)
    sizes = np.where(sometimes(_OF_ONE_UTTERANCE), np.minimum(sizes, 1), sizes)
    baseline[sizes == 1] = baseline[sizes == 1, :1]
    share = baseline_share(sizes * sometimes(_WITH_BASELINE)).astype(np.float32)[:, None]
    borrows = (session.counts[rows] > 1) & ((share[:, 0] == 0) | (session.counts[lenders] > 0))
    own = mean(session.drawn(rows, random))
    borrowed = means[lenders] - own - share * (mean(session.drawn(lenders, random)) - own)
    softened = random.uniform(0, 1 - _MILDEST, share.shape).astype(np.float32) * (share == 0)
    borrowed -= softened * (means[rows] - own)
    return borrowed * borrows[:, None] - share * mean(baseline)
