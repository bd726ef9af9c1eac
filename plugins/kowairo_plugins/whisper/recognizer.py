"""Recognition with Whisper, on a window as short as the utterance allows."""

import math

import numpy as np

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, BufferedStream, Samples, Transcript, plugins
from kowairo.models import store
from kowairo_plugins.whisper.decoder import log_softmax
from kowairo_plugins.whisper.greedy import decode
from kowairo_plugins.whisper.model import Model
from kowairo_plugins.whisper.pieces import pieces
from kowairo_plugins.whisper.repeats import without_loop
from kowairo_plugins.whisper.rescoring import EncodedSpeech

_TOKENS_A_SECOND = 14


class Whisper:
    """Whisper of any size, choosing among the listed languages."""

    incremental = False
    multilingual = True

    def __init__(self, settings: Settings, lanes: int = 1) -> None:
        name = f"whisper-{settings.whisper_model}"
        folder = store.locate(name if name in plugins("models") else settings.whisper_model)
        self.model = Model(folder, settings.threads)
        known = self.model.tokens.table.languages
        self._languages = settings.languages or tuple(known)
        for language in settings.languages:
            if language not in known:
                raise KowairoError(
                    f"Whisper does not know the language {language!r}; "
                    "use a two-letter code such as ja or en"
                )
            self.model.vocabulary(language)
        self._first = settings.first_language

    def open(self) -> BufferedStream:
        return BufferedStream(self.transcribe, lambda samples: self.transcribe(samples).text)

    def transcribe(self, samples: Samples) -> Transcript:
        """Recognise one whole utterance."""
        text, scores = "", []
        for piece in pieces(samples):
            speech = EncodedSpeech(self.model, piece)
            heard = log_softmax(self.model.logits(speech.tree(self._first).opening, ["special"]))[0]
            odds = dict(zip(self.model.tokens.table.languages, heard, strict=False))
            language = max(self._languages, key=lambda code: odds[code] + 2 * (code == self._first))
            limit = min(220, 10 + round(_TOKENS_A_SECOND * len(piece) / RATE))
            attempt = decode(speech.tree(language), limit)
            text += attempt.text if attempt.ended else without_loop(attempt.text)
            scores += list(attempt.scores)
        confidence = math.exp(np.mean(scores))
        return Transcript(
            text.strip(),
            confidence,
            score=lambda texts: speech.score(texts, language),
            language=language,
            decoder=speech,
        )
