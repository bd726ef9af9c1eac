"""Which recordings the judgement of turns learns from."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from kowairo.audio.conversion import read_audio
from kowairo.training.corpora import synthetic
from kowairo.training.corpora.degradation import degraded
from kowairo.training.corpora.manifest import Clip, read_manifest
from kowairo.training.turns.pauses import SpokenPause, silences

_SHORTEST_PAUSE = 5
"""Pauses of 160 ms are learned from, since longer ones are rare in read speech."""
_OTHER_LANGUAGES = "zh tr nl fr pl sv id it de cs vi ru th hi ca es pt uk"
_SOURCES = (
    # These are the corpus, its languages, how many clips are read, and the share of ends kept.
    ("commonvoice-ja", "ja", 275, 1.0),
    ("commonvoice-world", "en", 60, 1.0),
    ("speechocean", "en", 1162, 0.5),
    ("crema-d", "en", 130, 1.0),
    ("speech-commands", "en", 40, 1.0),
    ("emodb", "de", 80, 1.0),
    ("commonvoice-world", _OTHER_LANGUAGES, 600, 0.3),
)
_REPLIES = """
    紅茶 営業部 佐藤 二人 十時半 赤いほう 左の部屋 温かいお茶 明日の午後 駅前の病院 全部 失敗 残念
    楽しい 寒い 怖い 眠い 悲しい うるさい おいしい 疲れた 分かった 違う 知らない できた 困った 行く
    お腹がすいた 頭が痛い 鍵をなくした 道に迷った 水が飲みたい 全然聞こえない すごく楽しかった
    もう待てない それは困る 少し考える 予約してある いい考えだ 本当に腹が立つ 雨が降ってきた
    トイレはどこ 今何時 これは何 誰か来た 一緒に行こう 何もいらない やっと終わった 電車が遅れた
    鈴木です 大丈夫です 分かりません 面接に来ました 傘はありますか もう一度お願いします それでいいよ
"""


def training_clips(corpora: Path, name: str, languages: str, count: int) -> list[Clip]:
    """Up to `count` clips of a corpus in the given languages, never from its test split."""
    clips = [
        clip
        for clip in read_manifest(corpora / name / "manifest.tsv")
        if clip.value("split") != "test" and clip.language in languages.split()
    ]
    return [clips[index] for index in np.random.default_rng(0).permutation(len(clips))[:count]]


def recorded_silences(corpora: Path) -> Iterator[tuple[Clip, SpokenPause]]:
    """The pauses and ends of real speech."""
    for name, languages, count, share in _SOURCES:
        yield from _silences(training_clips(corpora, name, languages, count), share)


def synthetic_silences(corpora: Path) -> Iterator[tuple[Clip, SpokenPause]]:
    """Short, emotional Japanese. In read speech, nearly all that is short is unfinished."""
    sentences = synthetic.sentences(corpora / "ita-text")
    for voice in sorted((corpora / "hts-voices").iterdir()):
        for texts, count in ((_REPLIES.split(), 13), (sentences, 7)):
            readings = synthetic.readings(voice, texts, count)
            yield from _silences([reading.clip for reading in readings], 1.0)


def _silences(clips: Sequence[Clip], share_of_ends: float) -> Iterator[tuple[Clip, SpokenPause]]:
    """Every fourth clip is heard through a synthetic room and microphone."""
    for number, clip in enumerate(clips):
        random, samples = np.random.default_rng(number), read_audio(clip.path)
        if number % 4 == 3:
            samples = degraded(samples, number)
        # An end is cut as short as the pauses are, or the cut would tell them apart.
        kept = int(random.integers(_SHORTEST_PAUSE - 2, 12))
        for silence in silences(samples, clip.text, _SHORTEST_PAUSE, kept):
            if not silence.final or random.random() < share_of_ends:
                yield clip, silence
