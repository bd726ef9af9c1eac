"""Which voices say which trials, and from what the speakers enrol."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from kowairo.audio.conversion import read_audio
from kowairo.interfaces import RATE
from kowairo.training.commands.phone_speech import HELD_OUT
from kowairo.training.commands.trials import (
    Trial,
    cut_off_trials,
    phrase_trials,
    real_trials,
    template_trials,
)
from kowairo.training.commands.voices import Voice, espeak_voice, hts_voice, piper_voice
from kowairo.training.corpora.manifest import Clip, outside_test_split
from kowairo.training.corpora.synthetic import sentences

_JAPANESE_SPEAKERS = 6
_SPEEDS = {"normal": 1.0, "fast": 1.25}
"""These stand for a Japanese speaker's styles."""
_ESPEAK_VOICES = ("en-us", "en-us+f3", "en+m3")
_ENROLLED_SENTENCES = 16


def gather(
    corpora: Path, nitech: Path, piper_voices: Sequence[Path]
) -> tuple[list[Trial], dict[str, Callable[[], list[Any]]]]:
    """All the trials, and the enrolments of their Japanese speakers."""
    japanese = {
        f"nitech {speaker}": [hts_voice(nitech, speaker, speed) for speed in _SPEEDS.values()]
        for speaker in range(_JAPANESE_SPEAKERS)
    }
    english = {file.stem: [piper_voice(file)] for file in piper_voices}
    english["espeak"] = list(map(espeak_voice, _ESPEAK_VOICES))
    texts = sentences(corpora / "ita-text")[:_ENROLLED_SENTENCES]
    enrolments: dict[str, Callable[[], list[Any]]] = {
        name: partial(_rendered, voices, texts) for name, voices in japanese.items()
    }
    read: list[Clip] = []
    recorded = outside_test_split(corpora / "commonvoice-ja")
    for speaker in HELD_OUT:
        if own := [clip for clip in recorded if clip.speaker == speaker]:
            enrolments[speaker] = partial(_recorded, own[:_ENROLLED_SENTENCES])
            read += own[_ENROLLED_SENTENCES:]
    trials = [
        *phrase_trials(corpora, japanese),
        *template_trials(corpora, japanese, "ja", 240),
        *template_trials(corpora, english, "en", 360),
        *real_trials("en real sentences", outside_test_split(corpora / "speechocean")[::9]),
        *real_trials("en real words", outside_test_split(corpora / "speech-commands")[::10]),
        *real_trials("ja real sentences", read),
        *cut_off_trials(corpora, japanese),
    ]
    return trials, enrolments


def _rendered(voices: Sequence[Voice], texts: Sequence[str]) -> list[Any]:
    takes, random = [], np.random.default_rng(0)
    for style, voice in zip(_SPEEDS, voices, strict=True):
        for text in texts:
            speech = np.pad(voice(text), RATE // 2)
            samples = speech / (2 * np.abs(speech).max()) + random.normal(0, 1e-4, len(speech))
            takes.append((samples.astype(np.float32), text, style))
    return takes


def _recorded(clips: Sequence[Clip]) -> list[Any]:
    return [(read_audio(clip.path), clip.text, "normal") for clip in clips]
