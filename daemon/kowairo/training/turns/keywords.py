"""Fitting how likely a keyword must be, by counting false ones in speech that lacks them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from kowairo.audio.conversion import read_audio
from kowairo.commands.keyword_acceptance import Candidate
from kowairo.commands.keyword_list import KeywordList
from kowairo.commands.keywords import KeywordSpotter
from kowairo.commands.list_files import ListFile
from kowairo.config import Settings
from kowairo.interfaces import load_plugin
from kowairo.language.pronunciation import pronouncer
from kowairo.training.corpora.degradation import noise
from kowairo.training.corpora.manifest import Clip
from kowairo.training.corpora.rooms import with_noise
from kowairo.training.turns.examples import training_clips
from kowairo.training.turns.listening import looks
from kowairo.training.turns.scenes import in_its_room

_SOURCES = {
    "ja": (("commonvoice-ja", 100),),
    "en": (
        ("commonvoice-world", 50),
        ("speechocean", 50),
        ("crema-d", 30),
        ("speech-commands", 60),
    ),
}
_LENGTHS = range(3, 11)
_WORDS_A_LENGTH = 35
"""So many words are listened for at once, to find enough false ones in minutes of speech."""


@dataclass(frozen=True)
class Trial:
    """What was found in one clip."""

    clip: Clip
    speech_s: float
    found: list[Candidate]
    said: set[str]
    """The keywords whose sound the clip's text has, perhaps inside another word."""


def _words(text: str, language: str) -> dict[str, str]:
    """Each word of `text` by its sound. Half of the Japanese ones take the next morpheme along."""
    sounds = pronouncer(language)
    pieces = [word for word, _ in sounds.words(text.lower())]
    if language == "ja":
        pieces += [first + second for first, second in pairwise(pieces)][::2]
    return {sounds.of(piece): piece for piece in pieces if piece.isalpha()}


def _vocabulary(clips: Sequence[Clip], language: str) -> list[str]:
    """Words of each length from the texts of `clips`, to stand for users' keywords."""
    words = {s: word for clip in clips for s, word in _words(clip.text, language).items()}
    shuffled = np.random.default_rng(0).permutation(sorted(words)).tolist()
    by_length = ([words[sound] for sound in shuffled if len(sound) == n] for n in _LENGTHS)
    return [word for some in by_length for word in some[:_WORDS_A_LENGTH]]


def trials(corpora: Path, language: str) -> tuple[KeywordList, list[Trial]]:
    """Listen for many words in training speech, every third clip of it in noise at 10 dB."""
    sources = _SOURCES[language]
    clips = [c for name, count in sources for c in training_clips(corpora, name, language, count)]
    texts = [c for name, n in sources for c in training_clips(corpora, name, language, 4 * n)]
    words = {*_vocabulary(texts, language), *(c.text for c in clips if c.text.isalpha())}
    settings = Settings(language="ja,en", whisper_model="small")
    file = ListFile("words", "\n".join(sorted(word for word in words if len(word) <= 10)))
    spotter = KeywordSpotter(file, settings, load_plugin("recognizers", "whisper")(settings))
    return spotter.keywords, list(_trials(spotter, clips, language))


def _trials(spotter: KeywordSpotter, clips: Sequence[Clip], language: str) -> Iterator[Trial]:
    sounds = pronouncer(language)
    keywords = {word: sounds.of(word) for word in spotter.keywords.length}
    for number, clip in enumerate(clips):
        samples = in_its_room(read_audio(clip.path))
        if number % 3 == 2:
            samples = with_noise(samples, noise(len(samples), np.random.default_rng(number)), 10)
        heard = list(looks(samples))
        found = [candidate for _, window in heard for candidate in spotter.candidates(window)]
        text = sounds.of(clip.text)
        said = {word for word, sound in keywords.items() if sound in text}
        yield Trial(clip, heard[-1][0] - heard[0][0] + 0.1 if heard else 0.0, found, said)
