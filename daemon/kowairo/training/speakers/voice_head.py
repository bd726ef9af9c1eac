"""Rebuild the head that turns the encoder's frames into a part of the `whisper` voice print.

    python -m kowairo.training.speakers.voice_head CORPORA

CORPORA holds the folders that docs/speakers.md lists.
"""

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from kowairo.audio.conversion import read_audio
from kowairo.config import Settings
from kowairo.interfaces import Samples, load_plugin
from kowairo.training.corpora.corpus import Example, speaker_names
from kowairo.training.parallel import spread, workers
from kowairo.training.speakers import discriminant, voice_material

_AGITATED = ("angry", "happy", "fear", "surprise")
_EMOTIONAL_WEIGHT = 2.0  # Only the corpora with emotions show how far one voice can move.
_SHRINKAGE = 0.15
_BATCH = 200


def fitted_head(folder: Path, training: Sequence[Example]) -> dict[str, Samples]:
    """The arrays of the head's file. `folder` holds the rooms and noises."""
    versions = spread(partial(_versions, folder), training, _BATCH, "Listening")
    rows = [one for one, own in zip(training, versions, strict=True) for _ in own]
    means, weights = (np.array([v[n] for own in versions for v in own], np.float32) for n in (0, 1))
    speakers, emotions = speaker_names(rows), np.array([one.clip.emotion for one in rows])
    acted = emotions != ""
    weights[acted] *= _EMOTIONAL_WEIGHT
    groups = voice_material.groups(rows)
    center, projection = discriminant.fit_head(means, speakers, groups, weights, _SHRINKAGE)
    agitated = np.isin(emotions[acted], _AGITATED)
    agitation = discriminant.fit_agitation(means[acted], speakers[acted], agitated)
    return {
        "center": center,
        "projection": projection.astype(np.float16, order="C"),
        "agitation": agitation.astype(np.float32),
    }


def _versions(folder: Path, examples: Sequence[Example]) -> list[list[tuple[Samples, float]]]:
    """For each clip, the head's input and the weight of each of its versions."""
    printer = load_plugin("voiceprinters", "whisper")(Settings())
    surroundings = voice_material.Surroundings(folder)
    return [
        [
            (printer.means(samples, [(0, len(samples))])[0], weight)
            for samples, weight in surroundings.versions(read_audio(path), path.name)
        ]
        for path in (example.clip.path for example in examples)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--jobs", type=int, help="processes; the default is one a core")
    options = parser.parse_args()
    training = voice_material.examples(options.corpora, voice_material.TRAINING)
    with workers(options.jobs):
        head = fitted_head(options.corpora, training)
    save_file(head, load_plugin("voiceprinters", "whisper").head_file)


if __name__ == "__main__":
    main()
