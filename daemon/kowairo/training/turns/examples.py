"""The pauses and ends that the judgement of turns learns from, as the recogniser hears them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from kowairo.audio.conversion import read_audio
from kowairo.config import Settings
from kowairo.interfaces import Samples, load_plugin
from kowairo.training import cache as store
from kowairo.training.corpora import synthetic
from kowairo.training.corpora.degradation import degraded
from kowairo.training.corpora.manifest import Clip
from kowairo.training.turns.clips import training_clips
from kowairo.training.turns.pauses import silences, words_follow

_SHORTEST_PAUSE = 5
"""Pauses of 160 ms are learned from, since longer ones are rare in read speech."""
_OTHER_LANGUAGES = "zh tr nl fr pl sv id it de cs vi ru th hi ca es pt uk"
_SOURCES = (
    # These are the corpus, its languages, how many clips are read, and the share of ends kept.
    ("commonvoice-ja", "ja", 275, 1.0),
    ("commonvoice-world", "en", 60, 1.0),
    ("speechocean", "en", 1162, 0.7),
    ("crema-d", "en", 300, 0.25),
    ("emodb", "de", 80, 0.5),
    ("commonvoice-world", _OTHER_LANGUAGES, 450, 0.2),
)
_SINGLE_WORDS = 160
_REPLIES = """
    紅茶 営業部 佐藤 二人 十時半 赤いほう 左の部屋 温かいお茶 明日の午後 駅前の病院 全部 失敗 残念
    楽しい 寒い 怖い 眠い 悲しい うるさい おいしい 疲れた 分かった 違う 知らない できた 困った 行く
    お腹がすいた 頭が痛い 鍵をなくした 道に迷った 水が飲みたい 全然聞こえない すごく楽しかった
    もう待てない それは困る 少し考える 予約してある いい考えだ 本当に腹が立つ 雨が降ってきた
    トイレはどこ 今何時 これは何 誰か来た 一緒に行こう 何もいらない やっと終わった 電車が遅れた
    鈴木です 大丈夫です 分かりません 面接に来ました 傘はありますか もう一度お願いします それでいいよ
"""


@dataclass(frozen=True)
class HeardSilence:
    """A pause or an end, as the recogniser heard it."""

    speaker: str
    final: bool
    typical: bool
    """It is a true pause or an end, in a real sentence. The scales are fitted on these alone."""
    text: str
    language: str
    """The language that the recogniser took it for."""
    features: Samples
    spoken: str = ""
    """The language that it was in."""


@dataclass(frozen=True)
class _HeardClip:
    silences: list[HeardSilence]


def heard_silences(corpora: Path) -> Iterator[HeardSilence]:
    """The examples. They are kept in the feature cache."""
    for name, languages, count, share in _SOURCES:
        for number, clip in enumerate(training_clips(corpora, name, languages, count)):
            yield from _heard(clip, number, share, typical=True)
    # In read speech nearly all that is short is unfinished, so single words make up for it.
    for number, clip in enumerate(training_clips(corpora, "speech-commands", "en", _SINGLE_WORDS)):
        yield from _heard(clip, number, 1.0, typical=False)
    sentences = synthetic.sentences(corpora / "ita-text")
    for voice in sorted((corpora / "hts-voices").iterdir()):
        for texts, count in ((_REPLIES.split(), 10), (sentences, 3)):
            for number, reading in enumerate(synthetic.readings(voice, texts, count)):
                yield from _heard(reading.clip, number, 1.0, typical=False)


def _heard(clip: Clip, seed: int, share_of_ends: float, typical: bool) -> list[HeardSilence]:
    name = store.key("turns", store.content(clip.path), seed, share_of_ends)
    if not (known := store.load(name, _HeardClip)):
        store.store(name, known := _HeardClip(_hear(clip, seed, share_of_ends)))
    return [
        replace(one, spoken=clip.language, typical=one.typical and typical)
        for one in known.silences
    ]


def _hear(clip: Clip, seed: int, share_of_ends: float) -> list[HeardSilence]:
    """Every fourth clip is heard through a synthetic room and microphone."""
    random, samples = np.random.default_rng(seed), read_audio(clip.path)
    samples = degraded(samples, seed) if seed % 4 == 3 else samples
    # An end is cut as short as the pauses are, or the cut would tell them apart.
    kept, with_end = int(random.integers(_SHORTEST_PAUSE - 2, 12)), random.random() < share_of_ends
    recognizer, heard = _recognizer("ja,en" if clip.language in ("ja", "en") else "auto"), []
    for silence in silences(samples, clip.text, _SHORTEST_PAUSE, kept, with_end):
        text, language, features = recognizer.turn_features(silence.samples)
        if features is not None:
            heard.append(
                HeardSilence(clip.speaker, silence.final, silence.long, text, language, features)
            )
    if heard and heard[-1].final:  # A silence before a click or a breath at the end is no pause.
        heard = [one for one in heard if one.final or words_follow(one.text, heard[-1].text)]
    return heard


@cache
def _recognizer(language: str) -> Any:
    return load_plugin("recognizers", "whisper")(Settings(whisper_model="small", language=language))
