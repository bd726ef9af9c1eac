"""Rebuild what joins the voice printer's two parts, after either of them has been rebuilt.

    python -m kowairo.training.speakers.voice_fusion CORPORA

It fits a discriminant for the network's rows, and then the calibration of the whole print.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save_file
from tqdm import tqdm

from kowairo.audio.conversion import read_audio
from kowairo.config import Settings
from kowairo.interfaces import Samples, load_plugin
from kowairo.speakers.voiceprints import VoiceAnalyzer
from kowairo.training.corpora.corpus import Example, speaker_names
from kowairo.training.speakers import calibration, discriminant, voice_material

_MOST_CLIPS = 12  # This many of a speaker's clips are heard. Those with only one are left out.
_SHRINKAGE = 2.0  # The network knows its training speakers too well to be corrected much by them.


def fitted_fusion(
    folder: Path, training: Sequence[Example], calibrating: Sequence[Example]
) -> dict[str, Samples]:
    """The arrays of the fusion's file. `folder` holds the rooms and noises."""
    printer = load_plugin("voiceprinters", "whisper")(Settings())
    center, projection = _discriminant(printer, voice_material.Surroundings(folder), training)
    printer.fusion = {"center": center, "projection": projection.astype(np.float16, order="C")}
    voices = VoiceAnalyzer(Settings(), printer)
    scenes = voice_material.unseen_scenes(folder)
    fitted = calibration.measured(voices, calibrating, scenes)
    return {**printer.fusion, "calibration": np.array(fitted, np.float32)}


def _discriminant(
    printer: Any, surroundings: voice_material.Surroundings, examples: Sequence[Example]
) -> tuple[Samples, Samples]:
    names, random = speaker_names(examples), np.random.default_rng(0)
    chosen = [
        examples[number]
        for name, count in Counter(names).items()
        if count > 1
        for number in random.permutation(np.flatnonzero(names == name))[:_MOST_CLIPS]
    ]
    rows, heard, weights = [], [], []
    for example in tqdm(chosen, "Listening", disable=None):
        path = example.clip.path
        for samples, weight in surroundings.versions(read_audio(path), path.name):
            rows.append(example)
            heard.append(printer.heard(samples, [(0, len(samples))])[0])
            weights.append(weight)
    labels = speaker_names(rows), voice_material.groups(rows)
    return discriminant.fit_head(
        np.array(heard), *labels, np.array(weights, np.float32), _SHRINKAGE
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    folder = parser.parse_args().corpora
    training = voice_material.examples(folder, voice_material.TRAINING)
    calibrating = voice_material.examples(folder, voice_material.CALIBRATION)
    fusion = fitted_fusion(folder, training, calibrating)
    save_file(fusion, load_plugin("voiceprinters", "whisper").fusion_file)
    print("calibration:", fusion["calibration"])


if __name__ == "__main__":
    main()
