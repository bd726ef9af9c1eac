"""Fit the confidence of one size of Whisper to the share of characters that it gets right.

    python -m kowairo.training.recognition.confidence CORPORA \\
        plugins/kowairo_plugins/whisper/confidence.json --size small

The file keeps its weights for the other sizes.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from sklearn.linear_model import LogisticRegression

from kowairo.audio.conversion import read_audio
from kowairo.audio.utterances import whole_utterance
from kowairo.config import Settings
from kowairo.interfaces import load_plugin
from kowairo.language.pronunciation import letters
from kowairo.training.corpora.manifest import outside_test_split
from kowairo.training.corpora.rooms import in_room, training_rooms

Judged = tuple[dict[str, float], float]
"""A transcript's signs, and the share of its characters that were right."""

_CLIPS = {"commonvoice-ja": 200, "speechocean": 100, "speech-commands": 100}
_FEWER = {"turbo": 3}  # This size is slow, so it is given a third of the clips.
_NOISES = ("boiler.opus", "running_tap.opus", "washing_machine.opus")
_SNR_DB = (0, 20)


def transcribed(corpora: Path, size: str) -> Iterator[Judged]:
    """Clips from outside the test splits, every other one in a noisy room."""
    random, rooms = np.random.default_rng(0), training_rooms(corpora)
    detector = load_plugin("detectors", "silero")()
    for corpus, count in _CLIPS.items():
        clips = outside_test_split(corpora / corpus)
        settings = Settings(whisper_model=size, language=clips[0].language)
        whisper = load_plugin("recognizers", "whisper")(settings)
        for n, chosen in enumerate(random.permutation(len(clips))[: count // _FEWER.get(size, 1)]):
            samples, truth = read_audio(clips[chosen].path), letters(clips[chosen].text)
            if n % 2:
                noise, snr_db = corpora / "noise" / _NOISES[n % 3], random.uniform(*_SNR_DB)
                samples = in_room(samples, rooms[n // 2 % len(rooms)], noise, snr_db, seed=n)
            span = whole_utterance(samples, detector, settings).samples
            text, signs = whisper.confidence_signs(span)
            if signs and not any(map(str.isdigit, text)):  # The references spell numbers out.
                yield signs, max(0, 1 - Levenshtein.distance(letters(text), truth) / len(truth))


def fit(examples: Sequence[Judged]) -> dict[str, float]:
    """A weight for each sign. An example counts as right and as wrong in its own proportions."""
    names = list(examples[0][0])
    inputs = np.array([[signs[name] for name in names] for signs, _ in examples])
    right = np.array([share for _, share in examples])
    model = LogisticRegression(fit_intercept=False).fit(
        np.vstack([inputs, inputs]), np.repeat([1, 0], len(right)), np.r_[right, 1 - right]
    )
    return dict(zip(names, model.coef_[0].round(3).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("file", type=Path)
    parser.add_argument("--size", default="small")
    options = parser.parse_args()
    fitted = fit(list(transcribed(options.corpora, options.size)))
    known = json.loads(options.file.read_text("utf-8"))["weights"] if options.file.exists() else {}
    content = {"format": 1, "weights": known | {options.size: fitted}}
    options.file.write_text(json.dumps(content, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
