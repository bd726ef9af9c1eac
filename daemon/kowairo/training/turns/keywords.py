"""Fitting how likely a keyword must be, by counting false ones in speech that lacks them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path

import numpy as np
from sklearn.linear_model import PoissonRegressor

from kowairo.audio.conversion import read_audio
from kowairo.commands.keyword_acceptance import LEAST, Traits, signs
from kowairo.commands.keyword_candidates import KeywordCandidate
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
_THRESHOLDS = (LEAST, 0.01, 0.03, 0.1, 0.3, 0.5, 0.7)
_LENGTHS = range(3, 11)
_WORDS_A_LENGTH = 35
"""So many words are listened for at once, to find enough false ones in minutes of speech."""


@dataclass(frozen=True)
class KeywordTrial:
    """What was found in one clip."""

    clip: Clip
    speech_s: float
    found: list[KeywordCandidate]
    said: set[str]
    """The keywords whose sound or spelling the text has, perhaps inside another word."""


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


def trials(corpora: Path, language: str) -> tuple[dict[str, Traits], list[KeywordTrial]]:
    """Listen for many words in training speech, every third clip of it in noise at 10 dB."""
    sources = _SOURCES[language]
    clips = [c for name, count in sources for c in training_clips(corpora, name, language, count)]
    texts = [c for name, n in sources for c in training_clips(corpora, name, language, 4 * n)]
    single = [clip.text for clip in clips if clip.text.isascii() and clip.text.isalpha()]
    words = {*_vocabulary(texts, language), *single}
    settings = Settings(language="ja,en", whisper_model="small")
    file = ListFile("words", "\n".join(sorted(words)))
    spotter = KeywordSpotter(file, settings, load_plugin("recognizers", "whisper")(settings))
    # A short Japanese word is found only in the transcript, so it has no unlikely candidates.
    weighed = set(spotter.keywords.spellings[language].values())
    traits = {word: own for word, own in spotter.traits.items() if word in weighed}
    return traits, list(_trials(spotter, clips, language))


def _trials(
    spotter: KeywordSpotter, clips: Sequence[Clip], language: str
) -> Iterator[KeywordTrial]:
    sounds = pronouncer(language)
    keywords = {word: sounds.of(word) for word in spotter.keywords.length}
    for number, clip in enumerate(clips):
        samples = in_its_room(read_audio(clip.path))
        if number % 3 == 2:
            samples = with_noise(samples, noise(len(samples), np.random.default_rng(number)), 10)
        heard = list(looks(samples))
        found = [candidate for _, window in heard for candidate in spotter.candidates(window)]
        text = sounds.of(clip.text)
        said = {word for word, sound in keywords.items() if sound in text or word in clip.text}
        yield KeywordTrial(clip, heard[-1][0] - heard[0][0] + 0.1 if heard else 0.0, found, said)


def fit_rates(traits: Mapping[str, Traits], heard: Sequence[KeywordTrial]) -> dict[str, float]:
    """The weights of a Poisson regression of the false keywords in an hour on their signs."""
    false: defaultdict[tuple[str, bool], list[float]] = defaultdict(list)
    for trial in heard:
        ranked = sorted(trial.found, key=lambda candidate: candidate.word.confidence)
        for (word, alone), best in {(c.word.text, c.alone): c.word for c in ranked}.items():
            if word not in trial.said:
                false[word, alone].append(best.confidence)
    hours = sum(trial.speech_s for trial in heard) / 3600
    cases = list(product(_THRESHOLDS, traits, (False, True)))
    terms = [signs(least, traits[word], alone) for least, word, alone in cases]
    rates = [sum(p >= least for p in false[word, alone]) / hours for least, word, alone in cases]
    model = PoissonRegressor(alpha=1e-4, fit_intercept=False, solver="newton-cholesky")
    model.fit([list(term.values()) for term in terms], rates)
    return dict(zip(terms[0], np.round(model.coef_, 3).tolist(), strict=True))
