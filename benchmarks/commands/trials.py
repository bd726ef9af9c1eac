"""What the command benchmark listens to: lists, speakers to enrol, and utterances."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.speakers.adaptation_speech import noises, noisy, sentences, spoken, styles

from kowairo.audio.conversion import read_audio
from kowairo.interfaces import Samples
from kowairo.language.pronunciation import pronouncer
from kowairo.tables import read_table
from kowairo.training.corpora.manifest import Clip, read_manifest

SNR_DB = 10


@dataclass(frozen=True)
class Trial:
    samples: Callable[[], Samples]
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


def lines(name: str) -> list[dict[str, str]]:
    """The rows of a table of commands, and of negations, near misses and chatter that are none."""
    return [row for _, row in read_table(Path(__file__).with_name(f"{name}.tsv"), "utf-8", "text")]


def speech(style: Path, text: str, noise: list[Samples], seed: int) -> Samples:
    """`text` in one style of a voice, with one of the noises if there are any."""
    samples = read_audio(spoken(style, text))
    return noisy(samples, noise, SNR_DB, seed) if noise else samples


def synthetic(data: Path, split: str, voice: str) -> Session:
    """Each line of the split's table in two of the voice's styles, in noise."""
    rows, noise, by_style = lines(f"commands_{split}"), noises(data, "test"), styles(data, voice)
    files, trials = list(by_style.values()), []
    for shift in (0, 2):
        for index, row in enumerate(rows):
            seed, style = len(voice) * 10_000 + len(trials), files[(index + shift) % len(files)]
            samples = partial(speech, style, row["text"], noise, seed)
            trials.append(Trial(samples, row["kind"], row["text"]))
    enrolment = [
        Clip(spoken(file, text), voice, text, emotion=style)
        for text in sentences(data, "emotion")[20:36]
        for style, file in by_style.items()
    ]
    return Session(voice, enrolment, [r["text"] for r in rows if r["kind"] == "command"], trials)


def real(data: Path) -> Iterator[Session]:
    """Common Voice sentences as phrases. A speaker with enough of them enrols on 16.

    Of the others half are listed. For the rest the list has a near miss instead: the sentence
    with one of its nouns replaced, or negated.
    """
    clips = read_manifest(data / "corpora/commonvoice-ja/manifest.tsv")
    by_speaker: dict[str, list[Clip]] = {}
    for clip in clips:
        if clip.value("split") == "test":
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
        trials = [
            Trial(partial(read_audio, c.path), k, c.text) for c, k in zip(own, kinds, strict=True)
        ]
        yield Session(name, enrolment, phrases, trials)


def _near_miss(text: str, number: int) -> str:
    words = pronouncer("ja").words(text.rstrip("。"))
    nouns = [n for n, (word, _) in enumerate(words) if len(word) > 1 and min(word) > "ゖ"]
    if not nouns or number // 2 % 3 == 0:
        return text.rstrip("。") + "のではない"
    words[nouns[number % len(nouns)]] = (("電車", "会社", "時間", "部屋", "野菜")[number % 5], "")
    return "".join(word for word, _ in words)
