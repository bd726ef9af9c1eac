"""What the command benchmark listens to: lists, speakers to enrol, and utterances."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speakers.adaptation_speech import noises, noisy, sentences, spoken, styles

from kowairo.audio.conversion import read_audio
from kowairo.interfaces import Samples
from kowairo.language.pronunciation import Pronouncer
from kowairo.training.corpora.manifest import Clip, read_manifest

SNR_DB = 10


@dataclass(frozen=True)
class Trial:
    samples: Samples
    kind: str
    said: str

    @property
    def expected(self) -> str | None:
        return self.said if self.kind == "command" else None


@dataclass(frozen=True)
class Session:
    """One speaker with one phrase list."""

    speaker: str
    enrolment: list[Clip]
    phrases: list[str]
    trials: list[Trial]


def lines(split: str) -> list[dict[str, str]]:
    """The commands, and the negations, near misses and chatter that are none."""
    with Path(__file__).with_name(f"commands_{split}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def synthetic(
    data: Path, split: str, voice: str, by_style: dict[str, Path] | None = None
) -> Session:
    """Each line of the split's table in two of the voice's styles (`dev`: four), in noise."""
    rows, noise, by_style = (
        lines(split),
        noises(data, "dev" if split == "dev" else "test"),
        by_style or styles(data, voice),
    )
    files, trials = list(by_style.values()), []
    for shift in (0, 2, 1, 3) if split == "dev" else (0, 2):
        for index, row in enumerate(rows):
            samples = read_audio(spoken(files[(index + shift) % len(files)], row["text"]))
            seed = len(voice) * 10_000 + len(trials)
            trials.append(Trial(noisy(samples, noise, SNR_DB, seed), row["kind"], row["text"]))
    enrolment = [
        Clip(spoken(file, text), voice, text, emotion=style)
        for text in sentences(data, "emotion")[20 : 36 if len(files) > 1 else 84]
        for style, file in by_style.items()
    ]
    return Session(voice, enrolment, [r["text"] for r in rows if r["kind"] == "command"], trials)


def real(data: Path, split: str) -> Iterator[Session]:
    """Common Voice sentences as phrases. A speaker with enough of them enrols on 16.

    Of the others half are listed. For the rest the list has a near miss instead: the sentence
    with one of its nouns replaced, or negated.
    """
    clips = read_manifest(data / "corpora/commonvoice-ja/manifest.tsv")
    by_speaker: dict[str, list[Clip]] = {}
    for clip in clips:
        if (clip.value("split") == "test") == (split == "test"):
            by_speaker.setdefault(clip.speaker, []).append(clip)
    parts = {
        name: (own[:16], own[16:60]) if len(own) >= 24 else ([], own)
        for name, own in by_speaker.items()
    }
    tested = [clip for _, own in parts.values() for clip in own]
    listed = {clip.text for clip in tested[::2]}
    misses = [_near_miss(clip.text, n) for n, clip in enumerate(tested) if clip.text not in listed]
    phrases = sorted(listed | set(misses))
    for name, (enrolment, own) in parts.items():
        kinds = ["command" if clip.text in listed else "near" for clip in own]
        trials = [Trial(read_audio(c.path), k, c.text) for c, k in zip(own, kinds, strict=True)]
        yield Session(name, enrolment, phrases, trials)


def _near_miss(text: str, number: int) -> str:
    words = Pronouncer("ja").words(text.rstrip("。"))
    nouns = [n for n, (word, _) in enumerate(words) if len(word) > 1 and min(word) > "ゖ"]
    if not nouns or number // 2 % 3 == 0:
        return text.rstrip("。") + "のではない"
    words[nouns[number % len(nouns)]] = (("電車", "会社", "時間", "部屋", "野菜")[number % 5], "")
    return "".join(word for word, _ in words)
