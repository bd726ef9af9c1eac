"""Many speakers out of one HTS voice, by changing its statistics."""

import re
import tempfile
from pathlib import Path

import numpy as np

from kowairo_plugins.openjtalk.narrowband import narrowed
from kowairo_plugins.openjtalk.synthesizer import OpenJTalk

_ORDER = 25


def stranger(file: Path, random: np.random.Generator) -> OpenJTalk:
    """The voice in `file` with another vocal tract, pitch, rhythm and way of saying each sound."""
    head, mark, body = file.read_bytes().partition(b"[DATA]\n")
    fields, data = dict(re.findall(r"(?m)^(.+?):(.*)$", head.decode())), bytearray(body)
    states = int(fields["NUM_STATES"])

    def densities(key: str, counts: int, width: int) -> np.ndarray:
        first, last = map(int, fields[key].split("-"))
        return np.frombuffer(memoryview(data)[first + 4 * counts : last + 1], "<f4").reshape(
            -1, width
        )

    durations = densities("DURATION_PDF", 1, 2 * states)[:, :states]
    durations *= np.exp(random.normal(0, random.uniform(0, 0.25), (len(durations), 1)))

    pitch = densities("STREAM_PDF[LF0]", states, 7)
    middle = np.median(pitch[pitch[:, 6] > 0.5, 0])
    wanted = np.clip(middle + random.normal(np.log(200) - middle, 0.6) / 2, np.log(85), np.log(450))
    pitch[:, 0] -= middle
    pitch[:, :3] *= random.uniform(0.5, 1.4)
    pitch[:, 0] += wanted
    if random.random() < 0.2:  # a hoarse voice loses its pitch here and there
        pitch[random.random(len(pitch)) < random.uniform(0, 0.3), 6] = 0

    order = int(fields["VECTOR_LENGTH[MCP]"])
    spectra = densities("STREAM_PDF[MCP]", states, 6 * order)
    means, deviations = spectra[:, :order], np.sqrt(spectra[:, 3 * order : 4 * order])
    centre, spread = means.mean(0), means.std(0)
    sharpness = np.append(random.uniform(0.9, 1.1), np.full(order - 1, random.uniform(0.9, 1.3)))
    means[:] = centre + (means - centre) * sharpness
    means[:, 1:] += (random.normal(0, 0.35, order) * spread)[1:]
    means += random.normal(0, random.uniform(0, 0.7), means.shape) * deviations

    alpha = 0.55 + 0.07 * (middle - wanted) + random.normal(0, 0.025)  # low voices are large
    voice = head.replace(b"ALPHA=0.55", b"ALPHA=%.3f" % alpha) + mark + data
    with tempfile.NamedTemporaryFile(suffix=".htsvoice") as draft:
        draft.write(voice if random.random() < 0.25 else narrowed(voice, _ORDER))
        draft.flush()
        return OpenJTalk("ja", draft.name)
