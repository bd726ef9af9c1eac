"""Train the phone classifier that reads the output of Whisper base's encoder.

    python benchmarks/commands_phones.py DATA OUTPUT [--without SPEAKER...]

The frames are labelled by forced alignment with jnas-mono, adapted to each speaker. Nothing of
the test split, and neither test voice, is used.
"""

import argparse
import os
import zlib
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import soxr
from adaptation_speech import noises, noisy, sentences, spoken, styles
from commands_trials import lines
from safetensors.numpy import save_file
from sklearn.neural_network import MLPClassifier

from kowairo import paths
from kowairo.config import Settings
from kowairo.hmm.adaptation import adapt
from kowairo.hmm.htk import load_model
from kowairo.hmm.lexicon import Lexicon
from kowairo.hmm.model import Scorer
from kowairo.hmm.spotter import Spotter
from kowairo.hmm.viterbi import align
from kowairo.interfaces import RATE
from kowairo.models import store
from kowairo.training.degradation import degraded
from kowairo.training.manifest import Clip, read_manifest
from kowairo.training.recognition.recordings import recordings, utterances
from kowairo_plugins.whisper import encoder
from kowairo_plugins.whisper.scoring import STEP, in_context
from kowairo_plugins.whisper.silence import ShortWindow

VERSIONS, HIDDEN, EPOCHS = 4, 256, 4


def groups(data: Path):
    """Each speaker's clips, by name."""
    clips = read_manifest(data / "corpora/commonvoice-ja/manifest.tsv")
    for name in sorted({clip.speaker for clip in clips if clip.value("split") != "test"}):
        yield name, [clip for clip in clips if clip.speaker == name]
    voices = list(styles(data, "mei").values())
    texts = sentences(data, "recitation")[150:] + [row["text"] for row in lines("dev")]
    for start, voice in enumerate(voices):
        yield voice.stem, [Clip(spoken(voice, t), text=t) for t in texts[start :: len(voices)]]


def labelled(data: Path, clips: list[Clip]) -> dict[str, np.ndarray]:
    """Encoder frames of the clips in several voices, rooms and noises, with their phones."""
    model, root = load_model("jnas-mono"), store.locate("whisper-base")
    window, noise = ShortWindow(encoder.load(root, threads=1), root), noises(data, "dev")
    names = {
        state: {"q": "cl", "sp": "pau", "silB": "pau", "silE": "pau"}.get(name, name)
        for name, phone in model.phones.items()
        for state in phone.states
    }
    with utterances(clips, Settings()) as cut:
        found = list(filter(None, recordings(cut, Spotter(model, Lexicon("ja")))))
    scorer = Scorer(model, adapt(model, [one.take for one in found]).speaker[None])
    frames, phones = [], []
    for one in found:
        states = align(one.take.sentence, scorer(one.take.features)[0])
        for version in range(VERSIONS):
            seed = zlib.crc32(f"{one.text}{len(one.samples)}{version}".encode())
            random = np.random.default_rng(seed)
            stretch = random.uniform(0.85, 1.3)  # another length of vocal tract, and another pace
            samples = soxr.resample(one.samples, RATE, round(RATE * stretch))
            if version % 2:
                samples = noisy(samples, noise, random.uniform(3, 15), seed)
            elif random.random() < 0.6:
                samples = degraded(samples, seed)
            count = len(samples) // STEP
            frames.append(in_context(np.array(window.encode(samples))[0, :count]).astype("f2"))
            places = ((np.arange(count) * STEP / stretch - 200) / 160).round().astype(int)
            phones += [names[state] for state in states[places.clip(0, len(states) - 1)]]
    return {"frames": np.concatenate(frames), "phones": np.array(phones)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--without", nargs="+", default=[], help="speakers to tune thresholds on")
    arguments = parser.parse_args()
    parts = []
    for name, clips in groups(arguments.data):
        if name.startswith(tuple(arguments.without)):
            continue
        file = paths.cache_dir() / "benchmarks" / f"phones-{name}.npz"
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            np.savez(file, **labelled(arguments.data, clips))
        parts.append(dict(np.load(file)))
    frames, phones = (np.concatenate([part[key] for part in parts]) for key in ("frames", "phones"))
    centre, scale = frames[::9].mean(axis=0, dtype="f4"), frames[::9].astype("f4").std(axis=0)
    classes, labels = np.unique(phones, return_inverse=True)
    network = MLPClassifier((HIDDEN,), alpha=0.05, batch_size=512, random_state=0)
    random, average = np.random.default_rng(0), []
    for epoch in range(EPOCHS):
        for rows in np.array_split(random.permutation(len(frames)), len(frames) // 10_000):
            batch = (frames[rows].astype("f4") - centre) / scale
            batch *= (random.random(batch.shape, "f4") > 0.2) / np.float32(0.8)  # dropout
            network.partial_fit(batch, labels[rows], classes=np.arange(len(classes)))
            if epoch >= EPOCHS - 2:
                average.append([array.copy() for array in network.coefs_ + network.intercepts_])
        print(f"epoch {epoch + 1}: loss {network.loss_:.3f} on {len(frames)} frames", flush=True)
    first, second, first_bias, second_bias = (
        np.mean(a, axis=0) for a in zip(*average, strict=True)
    )
    arrays = {
        "hidden": first / scale[:, None],
        "hidden_bias": first_bias - centre / scale @ first,
        "output": second,
        "output_bias": second_bias,
    }
    halved = {name: np.ascontiguousarray(array, "f2") for name, array in arrays.items()}
    save_file(halved, arguments.output, {"phones": " ".join(classes)})


if __name__ == "__main__":
    main()
