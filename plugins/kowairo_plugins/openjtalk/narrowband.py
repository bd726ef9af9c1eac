"""Rewriting an HTS voice to speak at 16 kHz.

The vocoder's cost is samples times filter order, and the reference is only ever analysed below
8 kHz. A mel-cepstrum is linear in the log spectrum, so one matrix takes each state's mean to a
shorter cepstrum of the lower band. Durations and pitch stay as they are.
"""

import re

import numpy as np
from numpy.typing import NDArray

from kowairo.interfaces import RATE

_ORDER = 18  # cepstral coefficients; the features that are taken from the result use 12
_ALPHA = 0.42  # the all-pass constant that gives the mel scale at 16 kHz
_WINDOWS = 3  # static, delta and delta-delta
_DATA = b"[DATA]\n"


def narrowed(voice: bytes, kept: int = _ORDER) -> bytes:
    """The content of an .htsvoice file, converted to `kept` coefficients."""
    head, _, data = voice.partition(_DATA)
    header = head.decode()
    fields = dict(re.findall(r"(?m)^(.+?):(.*)$", header))
    stream = fields["STREAM_TYPE"].split(",")[0]  # the spectrum comes first
    rate, order = int(float(fields["SAMPLING_FREQUENCY"])), int(fields[f"VECTOR_LENGTH[{stream}]"])
    first, last = map(int, fields[f"STREAM_PDF[{stream}]"].split("-"))
    counts = 4 * int(fields["NUM_STATES"])  # bytes that give each state's number of densities
    densities = np.frombuffer(data[first + counts : last + 1], "<f4").reshape(
        -1, 2, _WINDOWS, order
    )

    alpha = float(fields[f"OPTION[{stream}]"].partition("ALPHA=")[2])
    matrix = _band_matrix(kept, order, alpha, rate)
    means, variances = densities[:, 0] @ matrix.T, densities[:, 1] @ matrix.T**2
    block = data[first : first + counts] + np.stack([means, variances], 1).astype("<f4").tobytes()
    changes = {
        "SAMPLING_FREQUENCY": RATE,
        "FRAME_PERIOD": int(float(fields["FRAME_PERIOD"])) * RATE // rate,
        f"VECTOR_LENGTH[{stream}]": kept,
        f"OPTION[{stream}]": f"ALPHA={_ALPHA}",
        f"USE_GV[{stream}]": 0,  # its statistics describe the old coefficients
        f"STREAM_PDF[{stream}]": f"{len(data)}-{len(data) + len(block) - 1}",
    }
    for key, value in changes.items():
        header = header.replace(f"\n{key}:{fields.get(key)}\n", f"\n{key}:{value}\n")
    return header.encode() + _DATA + data + block


def _band_matrix(kept: int, order: int, alpha: float, rate: int) -> NDArray[np.float64]:
    """Shape (kept, order): the least-squares fit of the log spectrum below RATE / 2."""
    grid = np.linspace(0, np.pi, 256)
    original = _warped(_warped(grid, -_ALPHA) * RATE / rate, alpha)
    spectrum = np.cos(np.outer(original, np.arange(order)))
    return np.linalg.pinv(np.cos(np.outer(grid, np.arange(kept)))) @ spectrum


def _warped(omega: NDArray[np.float64], alpha: float) -> NDArray[np.float64]:
    return omega + 2 * np.arctan2(alpha * np.sin(omega), 1 - alpha * np.cos(omega))
