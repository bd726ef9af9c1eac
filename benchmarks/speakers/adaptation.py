"""The figures of docs/adaptation.md.

    python -m benchmarks.speakers.adaptation DATA synthetic|real|speed [options of the command]

DATA holds corpora/. jnas-mono must be installed.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.common import KOWAIRO
from benchmarks.speakers.adaptation_speech import (
    VOICES,
    private_profiles,
    sentences,
    spoken,
    styles,
)

from kowairo.config import Settings
from kowairo.interfaces import RATE, Entry, load_plugin
from kowairo.language.pronunciation import Pronouncer
from kowairo.training.corpora.manifest import read_manifest
from kowairo.training.speakers.recordings import utterances

ENROLMENT, TEST = slice(20, 36), slice(52, 68)


def manifest(data: Path, voices: list[str], texts: list[str], folder: str) -> Path:
    rows = [
        f"{spoken(file, text)}\t{voice}\t{style}\t{text}"
        for voice in voices
        for text in texts
        for style, file in styles(data, voice).items()
    ]
    path = Path(folder) / "manifest.tsv"
    path.write_text("\n".join(["path\tspeaker\temotion\ttext", *rows]), "utf-8")
    return path


def synthetic(data: Path, folder: str, extra: list[str]) -> None:
    texts = sentences(data, "emotion")
    path = manifest(data, list(VOICES), texts[ENROLMENT] + texts[TEST], folder)
    subprocess.run([*KOWAIRO, "adaptation", path, *extra], check=True)


def real(data: Path, folder: str, extra: list[str]) -> None:
    """The speakers of the test split who have enough sentences to adapt on a minute."""
    path = data / "corpora/commonvoice-ja/manifest.tsv"
    counts = Counter(clip.speaker for clip in read_manifest(path) if clip.value("split") == "test")
    chosen = [f"--speaker={name}" for name, count in counts.items() if count >= 24]
    subprocess.run([*KOWAIRO, "adaptation", path, "--folds=9", *chosen, *extra], check=True)


def speed(data: Path, folder: str, extra: list[str]) -> None:
    texts, sounds = sentences(data, "emotion"), Pronouncer("ja")
    path = manifest(data, ["mei"], texts[ENROLMENT][:13], folder)
    private_profiles(folder)
    for _ in range(2):  # the first may compile
        began = time.perf_counter()
        subprocess.run([*KOWAIRO, "enroll", "mei", "--replace", "--manifest", path], check=True)
        print(f"kowairo enroll, start to exit: {time.perf_counter() - began:.2f} s")

    everything = texts[TEST] + texts + sentences(data, "recitation")
    words = {kana: word for text in everything for word, kana in sounds.words(text) if kana}
    listed = [Entry(word, kana) for kana, word in words.items() if kana[0] != "ー"][:1000]
    settings = Settings(language="ja", speaker="mei")
    clips = read_manifest(manifest(data, ["mei"], texts[TEST][:4], folder))
    with utterances(clips, settings) as cut:
        speech = [utterance.samples for _, utterance in cut]
    recognizer, _ = load_plugin("recognizers", "hmm")(settings).guided(settings, [], listed)
    recognizer.transcribe(speech[0])
    began = time.process_time()
    for samples in speech:
        recognizer.transcribe(samples)
    factor = (time.process_time() - began) / (sum(map(len, speech)) / RATE)
    print(f"six models, {len(listed)} words, samples to text: {factor:.4f} x real time")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=["synthetic", "real", "speed"])
    arguments, extra = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        globals()[arguments.part](arguments.data.resolve(), folder, extra)
