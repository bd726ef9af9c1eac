"""Listening for hundreds of words at once in speech that the keyword network has not heard."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, cycle, pairwise
from pathlib import Path

import numpy as np

from kowairo.audio.conversion import read_audio
from kowairo.commands.keyword_candidates import CandidateFinder, KeywordCandidate
from kowairo.commands.keyword_list import KeywordForm, keyword_forms
from kowairo.commands.keyword_network import NETWORK_FILE
from kowairo.config import Settings
from kowairo.interfaces import RATE, Entry, Samples, load_plugin
from kowairo.language.pronunciation import letters, pronouncer
from kowairo.training import cache
from kowairo.training.corpora import synthetic
from kowairo.training.corpora.degradation import degraded
from kowairo.training.corpora.manifest import Clip
from kowairo.training.turns.clips import training_clips
from kowairo.training.turns.listening import looks, speech_s
from kowairo.training.turns.phone_examples import network_clips
from kowairo.training.turns.scenes import in_its_room

_SOURCES = (
    ("commonvoice-ja", "ja", 45),
    ("speechocean", "en", 50),
    ("crema-d", "en", 20),
    ("speech-commands", "en", 20),
)
_SOUNDS = {"ja": range(5, 12), "en": range(4, 11)}
_SYNTHETIC_A_STYLE, _SYNTHETIC_ENGLISH = 6, 30
_ESPEAK_VOICES = ("en-us", "en", "en-us+f3", "en-gb-scotland", "en+f2")


@dataclass(frozen=True)
class KeywordTrial:
    """What was found in one clip."""

    language: str
    word_hours: float
    """Its hours of speech, times the number of keywords."""
    found: list[KeywordCandidate]
    said: list[str]
    """The keywords that are words of its text."""
    unclear: list[str]
    """The keywords whose sound or spelling the text has, perhaps inside another word."""
    one_word: bool


def keyword_trials(corpora: Path) -> Iterator[KeywordTrial]:
    """The words of the clips stand for users' keywords. Every other clip is degraded."""
    known = {clip.path for clip in network_clips(corpora)}
    clips: list[Clip] = []
    for name, language, count in _SOURCES:
        clips += [c for c in training_clips(corpora, name, language) if c.path not in known][:count]
    settings = Settings(language="ja,en", whisper_model="small")
    ear = load_plugin("recognizers", "whisper")(settings).keyword_ear()
    for language in _SOUNDS:
        own = [clip for clip in clips if clip.language == language]
        words = sorted({word for clip in own for word in _words(clip)})
        forms = keyword_forms([Entry(word, word) for word in words], [language])
        finder = CandidateFinder(forms, ear)
        finder.scan.least = 0.0  # This is nearly as lenient as with a short list.
        recorded = ((clip, read_audio(clip.path)) for clip in own)
        lone = _lone_words(corpora, words, language)
        for number, (clip, samples) in enumerate(chain(recorded, lone)):
            name = cache.key("keywords", samples, number, words, cache.content(NETWORK_FILE))
            if not (trial := cache.load(name, KeywordTrial)):
                scene = in_its_room(samples)
                scene = degraded(scene, number) if number % 2 else scene
                cache.store(name, trial := _trial(clip, scene, forms, finder))
            yield trial


def _trial(
    clip: Clip, scene: Samples, forms: list[KeywordForm], finder: CandidateFinder
) -> KeywordTrial:
    # Each place gets two looks, so every other one is enough to meet them all.
    windows = [window for n, (_, window) in enumerate(looks(scene)) if n % 2 or window.paused]
    found = [candidate for window in windows for candidate in finder.candidates(window)]
    sound, text = pronouncer(clip.language).of(clip.text), letters(clip.text)
    unclear = [form.keyword for form in forms if form.sound in sound or form.keyword in text]
    one_word = text in unclear
    said, word_hours = [text] if one_word else _words(clip), len(forms) * speech_s(scene) / 3600
    return KeywordTrial(clip.language, word_hours, found, said, unclear, one_word)


def _words(clip: Clip) -> list[str]:
    """The words of a keyword's length. Some Japanese ones take the next morpheme along."""
    sounds = pronouncer(clip.language)
    pieces = [word for word, _ in sounds.words(clip.text.lower())]
    if clip.language == "ja":
        pieces += [first + second for first, second in pairwise(pieces) if first[-1] > "ヿ"][::2]
    return [p for p in pieces if p.isalpha() and len(sounds.of(p)) in _SOUNDS[clip.language]]


def _lone_words(corpora: Path, words: list[str], language: str) -> Iterator[tuple[Clip, Samples]]:
    """Synthetic keywords, since the corpora that may be trained on have only three real ones."""
    if language == "ja":
        for one in synthetic.readings(corpora / "hts-voices" / "mei", words, _SYNTHETIC_A_STYLE):
            yield one.clip, read_audio(one.clip.path)
        return
    chosen = np.random.default_rng(0).choice(words, _SYNTHETIC_ENGLISH).tolist()
    for word, name in zip(chosen, cycle(_ESPEAK_VOICES)):
        samples = load_plugin("synthesizers", "espeak")("en", name).synthesize(f"{word}!", 0.8)
        yield Clip(Path(), text=word, language="en"), np.pad(samples, RATE // 8)
