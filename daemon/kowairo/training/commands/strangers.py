"""Many speakers out of one HTS voice, by changing its statistics."""

import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from kowairo.interfaces import Synthesizer, load_plugin

_FULL_BAND = 0.25
"""This share speaks at 48 kHz, which is clearer and slower to render than 16 kHz."""


def stranger(file: Path, random: np.random.Generator) -> Synthesizer:
    """The voice in `file` with another vocal tract, pitch, rhythm and way of saying each sound."""
    head, mark, body = file.read_bytes().partition(b"[DATA]\n")
    fields, data = dict(re.findall(r"(?m)^(.+?):(.*)$", head.decode())), bytearray(body)
    states, order = int(fields["NUM_STATES"]), int(fields["VECTOR_LENGTH[MCP]"])

    def densities(key: str, counts: int, width: int) -> Any:
        """A view of the voice's Gaussians of one kind, a row for each."""
        first, last = map(int, fields[key].split("-"))
        values = np.frombuffer(memoryview(data)[first + 4 * counts : last + 1], "<f4")
        return values.reshape(-1, width)

    durations = densities("DURATION_PDF", 1, 2 * states)[:, :states]
    durations *= np.exp(random.normal(0, random.uniform(0, 0.25), (len(durations), 1)))
    lowered = _change_pitch(densities("STREAM_PDF[LF0]", states, 7), random)
    _change_spectra(densities("STREAM_PDF[MCP]", states, 6 * order), order, random)
    # The all-pass constant sets the length of the vocal tract, and low voices have long ones.
    alpha = 0.55 + 0.07 * lowered + random.normal(0, 0.025)
    with tempfile.NamedTemporaryFile(suffix=".htsvoice") as draft:
        draft.write(head.replace(b"ALPHA=0.55", b"ALPHA=%.3f" % alpha) + mark + data)
        draft.flush()
        name = "openjtalk" if random.random() < _FULL_BAND else "openjtalk-16k"
        return load_plugin("synthesizers", name)("ja", draft.name)


def _change_pitch(pitch: Any, random: np.random.Generator) -> float:
    """Move and scale the log pitch in place, and return by how much it was lowered."""
    middle = np.median(pitch[pitch[:, 6] > 0.5, 0])
    wanted = np.clip(middle + random.normal(np.log(200) - middle, 0.6) / 2, np.log(85), np.log(450))
    pitch[:, 0] -= middle
    pitch[:, :3] *= random.uniform(0.5, 1.4)
    pitch[:, 0] += wanted
    if random.random() < 0.2:  # A hoarse voice loses its pitch here and there.
        pitch[random.random(len(pitch)) < random.uniform(0, 0.3), 6] = 0
    return float(middle - wanted)


def _change_spectra(spectra: Any, order: int, random: np.random.Generator) -> None:
    """Sharpen or blur the mel-cepstra in place, colour them, and shift each state a little."""
    means, deviations = spectra[:, :order], np.sqrt(spectra[:, 3 * order : 4 * order])
    centre, spread = means.mean(0), means.std(0)
    sharpness = np.append(random.uniform(0.9, 1.1), np.full(order - 1, random.uniform(0.9, 1.3)))
    means[:] = centre + (means - centre) * sharpness
    means[:, 1:] += (random.normal(0, 0.35, order) * spread)[1:]
    means += random.normal(0, random.uniform(0, 0.7), means.shape) * deviations
