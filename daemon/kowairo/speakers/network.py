"""A small time-delay network that describes a voice from its mel spectrum.

The functions take their array library and matrix product as arguments, so that training runs
the same code in JAX. `python -m kowairo.training.speakers.voice_network` fits the weights.
"""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from kowairo.interfaces import RATE, Samples

WEIGHTS_FILE = Path(__file__).with_name("network.safetensors")
BANDS = 96
HOP = RATE // 50
"""The samples between two spectra. The network gives one frame for every two of them."""
DILATIONS = (1, 2, 3)
"""Each residual layer also hears the frames that lie this far to either side."""

_WINDOW = np.hanning(2 * HOP).astype(np.float32)  # 40 ms resolves the harmonics of a low voice.
_LOWEST_HZ, _HIGHEST_HZ = 50, 7200
_MEL_BREAK_HZ = 700  # The mel scale turns from linear to logarithmic about here.
_FLOOR = 1e-5  # What is 50 dB below the mean power counts as silence.
_LOG_CENTER, _LOG_SPREAD = -4, 3  # These bring the log power of speech to about 0 and 1.


def power_spectra(samples: Samples) -> Samples:
    """The power at each frequency, with a row for every `HOP` samples and an even number."""
    count = 2 * -(-len(samples) // (2 * HOP))
    padded = np.pad(samples - samples.mean(), (HOP // 2, 3 * HOP))
    windows = np.lib.stride_tricks.sliding_window_view(padded, len(_WINDOW))[::HOP][:count]
    spectra = np.fft.rfft(windows * _WINDOW, norm="ortho")
    return np.asarray(spectra.real**2 + spectra.imag**2, np.float32)


def mel(samples: Samples) -> Samples:
    """The network's input: power, of shape (spectra, BANDS)."""
    return power_spectra(samples) @ mel_filters()


@cache
def mel_filters(warp: float = 1.0) -> Samples:
    """The matrix from `power_spectra` to mel bands, with every frequency multiplied by `warp`."""
    edges = np.geomspace(_LOWEST_HZ + _MEL_BREAK_HZ, _HIGHEST_HZ + _MEL_BREAK_HZ, BANDS + 2)
    edges -= _MEL_BREAK_HZ
    hertz = warp * np.fft.rfftfreq(len(_WINDOW), 1 / RATE)
    filters = [np.interp(hertz, edges[n : n + 3], [0, 1, 0]) for n in range(BANDS)]
    return np.array(filters, np.float32).T


def frames(
    weights: Mapping[str, Any], power: Any, xp: Any = np, dot: Callable[..., Any] = np.matmul
) -> tuple[Any, Any]:
    """The energy of each unit every 40 ms, and how much attention each such frame deserves.

    `power` is `mel` at any level, of shape (clips, spectra, BANDS).
    """

    def layer(name: str, inputs: Any) -> Any:
        outputs = dot(inputs.reshape(-1, inputs.shape[-1]), weights[name])
        return outputs.reshape(*inputs.shape[:-1], -1) + weights[f"{name}.bias"]

    def with_neighbours(state: Any, distance: int) -> Any:
        padded = xp.pad(state, ((0, 0), (distance, distance), (0, 0)))
        return xp.concatenate([padded[:, : -2 * distance], state, padded[:, 2 * distance :]], -1)

    def rectified(state: Any) -> Any:
        return xp.maximum(state, 0)

    level = power.mean((1, 2), keepdims=True) + 1e-20
    state = (xp.log(power / level + _FLOOR) - _LOG_CENTER) / _LOG_SPREAD
    state = rectified(layer("input", with_neighbours(state, 1)))
    state = layer("pairs", state.reshape(len(state), -1, 2 * state.shape[-1]))
    for distance in DILATIONS:
        state += rectified(layer(f"delay{distance}", with_neighbours(normalised(state), distance)))
    state = normalised(state)
    attention = 1 / (1 + xp.exp(-state @ weights["attention"]))
    return rectified(layer("units", state)) ** 2, attention


def pooled(energies: Any, attention: Any) -> Any:
    """Each unit's root mean square over the frames, weighted by `attention`."""
    total = (attention[..., None, :] @ energies)[..., 0, :]
    return (total / (attention.sum(-1, keepdims=True) + 1e-9) + 1e-4) ** 0.5


def normalised(rows: Any) -> Any:
    """Each row with a root mean square of 1."""
    return rows * ((rows * rows).mean(-1, keepdims=True) + 1e-5) ** -0.5
