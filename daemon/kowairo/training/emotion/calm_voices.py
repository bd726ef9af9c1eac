"""Each speaker's calm voice in a dataset, from which their emotion is measured."""

import numpy as np
from numpy.typing import NDArray

from kowairo.emotion.classifier import baseline_share
from kowairo.interfaces import Samples
from kowairo.training.emotion.dataset import Dataset

_BASELINE_UTTERANCES = 3
_OF_ONE_UTTERANCE = 0.3
_IN_ANOTHER_CHANNEL = 0.15


class CalmVoices:
    """Finds the calm rows of each row's speaker. `points` are centred on calm speech."""

    def __init__(self, data: Dataset, points: Samples) -> None:
        self._points, self._calm = points, data.calm
        self._speakers = data.speakers
        self._sessions = np.char.add(self._speakers, [f"/{one.session}" for one in data.examples])

    def changes(self) -> Samples:
        """Each row less the mean of its speaker's calm rows in the same channel, if any."""
        groups = np.unique(self._sessions, return_inverse=True)[1]
        sums = np.zeros((groups.max() + 1, self._points.shape[1]), np.float32)
        np.add.at(sums, groups[self._calm], self._points[self._calm])
        sums /= np.maximum(np.bincount(groups, self._calm), 1)[:, None]
        return self._points - sums[groups]

    def with_baselines(self) -> tuple[Samples, NDArray[np.bool_]]:
        """Each row less a random baseline, as the daemon subtracts it, and which rows have one."""
        random = np.random.default_rng(0)
        same, other = (self._others(groups) for groups in (self._sessions, self._speakers))
        result = self._points.copy()
        for row, rows in enumerate(same):
            if rows:
                choices = other[row] if random.random() < _IN_ANOTHER_CHANNEL else rows
                count = 1 if random.random() < _OF_ONE_UTTERANCE else _BASELINE_UTTERANCES
                chosen = random.permutation(choices)[:count]
                result[row] -= baseline_share(len(chosen)) * self._points[chosen].mean(0)
        return result, np.array(list(map(bool, same)))

    def _others(self, groups: NDArray[np.str_]) -> list[list[int]]:
        """For each row, the other calm rows of its group."""
        calm: dict[str, list[int]] = {}
        for row in np.flatnonzero(self._calm).tolist():
            calm.setdefault(groups[row], []).append(row)
        return [
            [other for other in calm.get(group, ()) if other != row]
            for row, group in enumerate(groups)
        ]
