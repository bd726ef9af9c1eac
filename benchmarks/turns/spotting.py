"""What the keyword benchmarks share: a spotter, and the events that a recording gives."""

from functools import cache
from pathlib import Path

import numpy as np

from kowairo.audio.conversion import read_audio
from kowairo.audio.levels import level_db
from kowairo.commands.keywords import KeywordSpotter
from kowairo.commands.list_files import ListFile
from kowairo.config import Settings
from kowairo.interfaces import RATE, Recognizer, Samples, load_plugin
from kowairo.training.turns.scenes import trimmed

SETTINGS = Settings(language="ja,en", whisper_model="small")
STOP_WORDS = ("止まって", "ストップ", "助けて", "stop", "help")
WAKE_WORDS = ("alexa", "computer", "jarvis", "smart mirror")


@cache
def _recognizer() -> Recognizer:
    return load_plugin("recognizers", "whisper")(SETTINGS)


def spotter(*keywords: str) -> KeywordSpotter:
    return KeywordSpotter(ListFile("keywords", "\n".join(keywords)), SETTINGS, _recognizer())


def mixed(speech: Samples, sound: Samples, snr_db: float, seed: int) -> Samples:
    """`speech` in a stretch of `sound`, with a second of it on either side.

    The ratio is that of the speech alone, without any silence around it.
    """
    padded = np.pad(speech, RATE)
    start = np.random.default_rng(seed).integers(len(sound))
    stretch = sound.take(np.arange(start, start + len(padded)), mode="wrap")
    gain = 10 ** ((level_db(trimmed(speech)) - level_db(stretch) - snr_db) / 20)
    scene = padded + stretch * np.float32(gain)
    return scene / max(np.float32(1), np.abs(scene).max())


@cache
def kitchen(corpora: Path) -> Samples:
    """A noise that nothing was fitted on."""
    return read_audio(corpora / "barista" / "kitchen.opus")
