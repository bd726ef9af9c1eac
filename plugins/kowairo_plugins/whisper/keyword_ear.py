"""Listening for keywords with Whisper, in whichever language a window may be."""

from collections.abc import Mapping, Sequence

import numpy as np

from kowairo.audio.keyword_windows import KeywordWindow
from kowairo.commands.keyword_hearing import WindowTranscript
from kowairo.interfaces import RATE
from kowairo_plugins.whisper.decoder import TokenTree, log_softmax
from kowairo_plugins.whisper.encoder import EncoderPass
from kowairo_plugins.whisper.keyword_search import KeywordSearch
from kowairo_plugins.whisper.model import WhisperNetwork

_BYTES = 255  # The tokens up to this one are single bytes, in no order of frequency.
_LEAST_SHARE = 0.25
"""While speech goes on, a language with keywords is searched if it is this likely."""
_LEAST_SHARE_AT_PAUSE = 0.02
"""At a pause less is asked, since a single word says little about its language."""


class WhisperEar:
    """`languages` may be spoken, or any if it is empty. `spellings` are by language."""

    def __init__(
        self,
        model: WhisperNetwork,
        languages: Sequence[str],
        spellings: Mapping[str, Mapping[str, str]],
    ) -> None:
        self._model = model
        known = model.tokens.table.languages
        self._searches = {
            language: KeywordSearch(model.vocabulary(language), spellings[language])
            for language in spellings
            if language in known
        }
        self._columns = {
            code: known.index(code) for code in (*self._searches, *(languages or known))
        }

    def hear(self, window: KeywordWindow) -> list[WindowTranscript]:
        """The window in each language that it may be in, the likeliest first."""
        # A window is never heard twice, so it would only push utterances out of the shared memo.
        encoded = EncoderPass(self._model.encoder, window.samples)
        memory = self._model.memory(encoded)
        first = TokenTree(self._model, memory, next(iter(self._columns)))
        logits = self._model.logits(first.opening, ["special"])[0, list(self._columns.values())]
        shares = dict(zip(self._columns, np.exp(log_softmax(logits)).tolist(), strict=True))
        hearings, length_s = [], len(window.samples) / RATE
        for language in sorted(self._searches, key=lambda code: -shares[code]):
            if shares[language] >= (_LEAST_SHARE_AT_PAUSE if window.paused else _LEAST_SHARE):
                same = language == first.vocabulary.language
                tree = first if same else TokenTree(self._model, memory, language)
                hearings.append(self._searches[language].hear(tree, shares[language], length_s))
        return hearings

    def rarity(self, spelling: str, language: str) -> float:
        """Tokens are numbered by frequency, so by Zipf's law their numbers estimate it."""
        vocabulary = self._model.vocabulary(language)
        ranks = vocabulary.official[vocabulary.encode(spelling)] - _BYTES
        return float(np.log(np.where(ranks > 0, ranks, _BYTES)).sum())
