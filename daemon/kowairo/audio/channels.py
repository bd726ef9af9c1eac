"""Making one channel of several, so that the speech is kept wherever it is."""

import numpy as np

from kowairo.interfaces import Samples

_MEMORY_S = 30.0  # the time constant with which the channels' statistics are forgotten
_SILENT = 1e-3  # a channel with less than this share of the loudest one's energy is unused
_CANCELLING = -0.3  # the correlation under which two channels have opposite polarity
_FRONT = (0.35, 0.35, 0.7)  # the weights of surround sound's left, right and centre
_WITH_BASS, _WITHOUT_BASS = (6, 7, 8), (3, 5)  # the channel counts of surround sound
_CENTRE, _BASS = 2, 3  # where 5.1 and 7.1 have the centre and the low-frequency effects
_BASS_ONLY = 0.01  # the bass channel has less than this share of the centre's treble


class Downmix:
    """Mixes one stream with a fixed number of channels, block by block.

    Silent channels are ignored. Stereo is averaged, after one channel is inverted if the two
    would cancel. Surround sound gives its front channels. Anything else is taken for a
    microphone array, whose first channel is the processed one.
    """

    def __init__(self, count: int, rate: int) -> None:
        self.count, self._rate = count, rate
        self._products = np.zeros((count, count))
        self._treble = np.zeros(count)

    def mix(self, samples: Samples) -> Samples:
        """The next block, of shape (frames, channels), as one channel."""
        if self.count == 1 or not len(samples):
            return np.ascontiguousarray(samples[:, 0])
        rows = np.ascontiguousarray(samples.T)
        centred = rows - rows.mean(axis=1, keepdims=True)
        kept = np.exp(-len(samples) / self._rate / _MEMORY_S)
        self._products = kept * self._products + centred @ centred.T
        if self.count in _WITH_BASS:
            self._treble = kept * self._treble + np.square(np.diff(rows, 2)).sum(axis=1)
        return self._weights() @ rows

    def _weights(self) -> Samples:
        energy, weights = self._products.diagonal(), np.zeros(self.count, np.float32)
        used = np.flatnonzero(energy >= _SILENT * energy.max())
        if self.count == len(used) == 2:
            cancel = self._products[0, 1] < _CANCELLING * np.sqrt(energy.prod())
            weights[:] = 0.5, -0.5 if cancel else 0.5
        elif len(used) > 1 and _CENTRE in used and self._surround():
            weights[: len(_FRONT)] = _FRONT
        else:
            weights[used[0]] = 1
        return weights

    def _surround(self) -> bool:
        """A file's own label is no guide, since FLAC calls any six channels 5.1."""
        if self.count in _WITH_BASS:
            return bool(self._treble[_BASS] < _BASS_ONLY * self._treble[_CENTRE])
        return self.count in _WITHOUT_BASS
