"""Fitting the head that tells a cry from a calm word."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from kowairo.audio.conversion import read_audio
from kowairo.audio.segmenter import LEAD, TAIL
from kowairo.commands.keyword_cry import voice_summary
from kowairo.config import Settings
from kowairo.interfaces import FRAME, RATE, Samples, load_plugin
from kowairo.training.corpora.degradation import degraded
from kowairo.training.corpora.manifest import Clip
from kowairo.training.turns.clips import training_clips
from kowairo.training.turns.scenes import room_sound, trimmed

_SOURCES = (
    # These are the corpus, its languages, and the most calm clips and cries that are taken.
    ("crema-d", "en", 250, 500),
    ("banglaser", "bn", 150, 200),
    ("emodb", "de", 100, 150),
    ("speech-commands", "en", 450, 0),
    ("commonvoice-ja", "ja", 200, 0),
    ("commonvoice-world", "en de es fr it nl pl ru tr vi th zh", 200, 0),
    ("speechocean", "en", 200, 0),
)
_CALM, _CRIES = ("", "neutral", "sad", "bored"), ("angry", "fear")
_AROUSED = 0.25  # Where listeners voted, an acted cry counts only if they heard this much arousal.
_WORD_S = (0.4, 1.0)
_PENALTY = 300.0


def cry_examples(corpora: Path) -> Iterator[tuple[Samples, bool]]:
    """The head's input for each word, and whether it was cried out."""
    ear = load_plugin("recognizers", "whisper")(Settings(whisper_model="small")).keyword_ear()
    for name, languages, most_calm, most_cries in _SOURCES:
        clips = training_clips(corpora, name, languages)
        calm = [clip for clip in clips if clip.emotion in _CALM][:most_calm]
        cries = [clip for clip in clips if _is_cry(clip)][:most_cries]
        for seed, clip in enumerate([*calm, *cries]):
            yield voice_summary(ear.listen(_lone_word(clip, seed)).frames), seed >= len(calm)


def cry_head(examples: list[tuple[Samples, bool]]) -> dict[str, Samples]:
    """A logistic regression, for which cries and calm words are equally common."""
    inputs, labels = map(np.array, zip(*examples, strict=True))
    model = LogisticRegression(C=1 / _PENALTY, class_weight="balanced", max_iter=500)
    mean, spread = inputs.mean(0), inputs.std(0)
    weight = model.fit((inputs - mean) / spread, labels).coef_[0] / spread
    bias = model.intercept_ - mean @ weight
    return {"weight": weight.astype(np.float32), "bias": bias.astype(np.float32)}


def _is_cry(clip: Clip) -> bool:
    return clip.emotion in _CRIES and (clip.arousal is None or clip.arousal > _AROUSED)


def _lone_word(clip: Clip, seed: int) -> Samples:
    """A word's length from the start or the end of a clip, as the spotter hears a lone word.

    A head that has heard only running speech takes any clear word between silences for a cry.
    """
    random, samples = np.random.default_rng(seed), read_audio(clip.path)
    speech, length = trimmed(samples), round(random.uniform(*_WORD_S) * RATE)
    word = speech[:length] if random.random() < 0.5 else speech[-length:]
    sound = room_sound(samples, (LEAD + TAIL) * FRAME)
    alone = np.concatenate([sound[: LEAD * FRAME], word, sound[LEAD * FRAME :]])
    return degraded(alone, seed) if seed % 2 else alone
