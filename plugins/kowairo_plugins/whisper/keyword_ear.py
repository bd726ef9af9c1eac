"""Whisper as the keyword spotter uses it: half an encoder pass, and the rest only on demand."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from kowairo.commands.keyword_hearing import WindowTranscript
from kowairo.interfaces import RATE, Samples
from kowairo_plugins.whisper.decoder import TokenTree, log_softmax
from kowairo_plugins.whisper.drafts import Text
from kowairo_plugins.whisper.encoder import EARLY, Encoder, EncoderPass
from kowairo_plugins.whisper.keyword_search import SpellingSearch
from kowairo_plugins.whisper.layers import Memory
from kowairo_plugins.whisper.model import WhisperNetwork
from kowairo_plugins.whisper.sentences import full_stop
from kowairo_plugins.whisper.spectrogram import STEP

_BYTES = 255  # The tokens up to this one are single bytes, in no order of frequency.
_HIDDEN = -1000.0  # This offset gives a frame no share of the attention.
_MOST_SPELLINGS = 8192  # This is more than the longest list has.


class WhisperEar:
    """`languages` may be spoken, or any if it is empty. `early` has small's first blocks."""

    def __init__(self, model: WhisperNetwork, early: Encoder, languages: Sequence[str]) -> None:
        self.model, self.early, self.languages = model, early, languages
        self.tokens = lru_cache(_MOST_SPELLINGS)(self._tokens)
        self.searches = lru_cache(None)(lambda code: SpellingSearch(model.vocabulary(code)))

    def listen(self, samples: Samples) -> "WhisperHearing":
        return WhisperHearing(self, samples)

    def rarity(self, spelling: str, language: str) -> float:
        """Tokens are numbered by frequency, so by Zipf's law their numbers estimate it."""
        official = self.model.vocabulary(language).official
        ranks = official[list(self.tokens(spelling, language))] - _BYTES
        return float(np.log(np.where(ranks > 0, ranks, _BYTES)).sum())

    def _tokens(self, spelling: str, language: str) -> Text:
        return tuple(self.model.vocabulary(language).encode(spelling))


class WhisperHearing:
    """One window, for one thread. `WindowHearing` describes its methods."""

    def __init__(self, ear: WhisperEar, samples: Samples) -> None:
        self._ear, self._model, self._length_s = ear, ear.model, len(samples) / RATE
        # A window is never heard twice, so it would only push utterances out of the shared memo.
        self._pass = EncoderPass(ear.model.encoder, samples)
        shared = ear.early is ear.model.encoder
        self.frames = (self._pass if shared else EncoderPass(ear.early, samples)).frames(EARLY)
        self._roots: dict[str, TokenTree] = {}

    def language_score(self, language: str) -> float:
        known = self._model.tokens.table.languages
        codes = dict.fromkeys([language, *(self._ear.languages or known)])
        # The prompt of any language tells them all apart.
        opening = self._root(next(iter(self._roots), language)).opening
        logits = self._model.logits(opening, ["special"])[0]
        return float(log_softmax(logits[[known.index(code) for code in codes]])[0])

    def search(self, language: str, spellings: Mapping[str, str]) -> WindowTranscript:
        spelled = {self._ear.tokens(text, language): word for text, word in spellings.items()}
        tree = self._root(language).fork()
        return self._ear.searches(language).anywhere(tree, spelled, self._length_s)

    def expect(
        self, language: str, spellings: Sequence[str], span: tuple[float, float] | None
    ) -> float:
        """Whisper copies its prompt wherever the sound allows, so a rare word costs nothing."""
        vocabulary = self._model.vocabulary(language)
        spelled = [self._ear.tokens(spelling, language) for spelling in spellings]
        prompt = vocabulary.official[[*spelled[0], *full_stop(vocabulary)]].tolist()
        tree = TokenTree(
            self._model, self._within(span) if span else self._memory, language, prompt
        )
        return self._ear.searches(language).at_start(tree, spelled, alone=not span)

    @cached_property
    def _memory(self) -> Memory:
        return self._model.memory(self._pass)

    def _within(self, span: tuple[float, float]) -> Memory:
        """The decoder is shown the frames of `span` alone, and the silence after the window."""
        first, last = (max(round(at_s * RATE / STEP), 0) for at_s in span)
        offsets = self._memory.offsets.copy()
        offsets[:first] = offsets[last : self._pass.length] = _HIDDEN
        return replace(self._memory, offsets=offsets)

    def _root(self, language: str) -> TokenTree:
        if language not in self._roots:
            self._roots[language] = TokenTree(self._model, self._memory, language)
        return self._roots[language]
