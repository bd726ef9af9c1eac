"""Rebuild the head of the `whisper` voice printer.

    python -m kowairo.training.speakers.voice_head CORPORA

CORPORA holds the folders that docs/speakers.md lists.
"""

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save_file

from kowairo.audio.conversion import read_audio
from kowairo.audio.utterances import whole_utterance
from kowairo.config import Settings
from kowairo.interfaces import Samples, load_plugin
from kowairo.speakers.prints import Calibration, VoicePrint
from kowairo.speakers.voiceprints import VoiceAnalyzer
from kowairo.training.corpora.corpus import Example, speaker_names
from kowairo.training.parallel import spread, workers
from kowairo.training.speakers import discriminant, voice_material

_AGITATED = ("angry", "happy", "fear", "surprise")
_EMOTIONAL_WEIGHT = 2.0  # Only the corpora with emotions show how far one voice can move.
_BATCH = 200


def fitted_head(
    folder: Path, training: Sequence[Example], calibrating: Sequence[Example]
) -> dict[str, Samples]:
    """The arrays of the head's file. `folder` holds the rooms and noises."""
    versions = spread(partial(_versions, folder), training, _BATCH, "Listening")
    rows = [one for one, own in zip(training, versions, strict=True) for _ in own]
    means, weights = (np.array([v[n] for own in versions for v in own], np.float32) for n in (0, 1))
    speakers, emotions = speaker_names(rows), np.array([one.clip.emotion for one in rows])
    groups = np.array([f"{one.corpus}/{one.clip.language}" for one in rows])
    acted = emotions != ""
    weights[acted] *= _EMOTIONAL_WEIGHT
    center, projection = discriminant.fit_head(means, speakers, groups, weights)
    agitated = np.isin(emotions[acted], _AGITATED)
    agitation = discriminant.fit_agitation(means[acted], speakers[acted], agitated)
    return {
        "center": center,
        "projection": projection.astype(np.float16, order="C"),
        "agitation": agitation.astype(np.float32),
        "calibration": np.array(_calibration(calibrating, center, projection), np.float32),
    }


def _printer() -> Any:
    return load_plugin("voiceprinters", "whisper")(Settings())


def _versions(folder: Path, examples: Sequence[Example]) -> list[list[tuple[Samples, float]]]:
    """For each clip, the head's input and the weight of each of its versions."""
    printer, surroundings = _printer(), voice_material.Surroundings(folder)
    return [
        [
            (printer.means(samples, [(0, len(samples))])[0], weight)
            for samples, weight in surroundings.versions(read_audio(path), path.name)
        ]
        for path in (example.clip.path for example in examples)
    ]


def _calibration(examples: Sequence[Example], center: Samples, projection: Samples) -> Calibration:
    """From clips that are cut as the daemon would cut them."""
    settings, printer, prints = Settings(), _printer(), []
    detector, voices = load_plugin("detectors", settings.detector)(), VoiceAnalyzer(settings)
    for example in examples:
        heard = whole_utterance(read_audio(example.clip.path), detector, settings)
        [mean] = printer.means(heard.samples, [(0, len(heard.samples))])
        seconds = voices.measure(heard.samples, heard.pauses).seconds
        prints.append(VoicePrint.of((mean - center) @ projection, seconds))
    return discriminant.calibrate(prints, speaker_names(examples))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--jobs", type=int, help="processes; the default is one a core")
    options = parser.parse_args()
    training = voice_material.examples(options.corpora, voice_material.TRAINING)
    calibrating = voice_material.examples(options.corpora, voice_material.CALIBRATION)
    with workers(options.jobs):
        head = fitted_head(options.corpora, training, calibrating)
    save_file(head, load_plugin("voiceprinters", "whisper").head_file)


if __name__ == "__main__":
    main()
