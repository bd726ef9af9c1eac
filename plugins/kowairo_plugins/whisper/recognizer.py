"""Recognition with Whisper, on a window as short as the utterance allows."""

import math
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Samples, Transcript, plugins
from kowairo.models import store
from kowairo_plugins.whisper import encoder
from kowairo_plugins.whisper.repeats import without_repeats

# With less silence than this after the speech, Whisper tends to say the words again.
_SHORTEST_WINDOW = 10 * RATE
_SILENCE_AFTER = 4 * RATE
_TOKENS_A_SECOND = 12
_NO_SPEECH = 0.6


class Whisper:
    """Greedy decoding. A result that runs away is decoded again on the full 30 s window."""

    incremental = False

    def __init__(self, settings: Settings, lanes: int = 1) -> None:
        name = f"whisper-{settings.whisper_model}"
        self._folder = store.locate(name if name in plugins("models") else settings.whisper_model)
        self._model = encoder.load(self._folder, settings.threads, lanes)
        prompt = ("startoftranscript", settings.language, "transcribe", "notimestamps")
        self._prompt = [self._tokenizer.token_to_id(f"<|{name}|>") for name in prompt]
        if None in self._prompt:
            raise KowairoError(
                f"Whisper does not know the language {settings.language!r}; "
                "use a two-letter code such as ja or en"
            )

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self._folder / "tokenizer.json"))

    def open(self) -> "_Stream":
        return _Stream(self)

    def transcribe(self, samples: Samples) -> Transcript:
        """Recognise one whole utterance."""
        window = min(max(_SHORTEST_WINDOW, len(samples) + _SILENCE_AFTER), encoder.LONGEST)
        limit = min(220, 12 + round(_TOKENS_A_SECOND * len(samples) / RATE))
        encoded = encoder.encode(self._model, samples, window)
        result = self._generate(encoded, limit)
        tokens = result.sequences_ids[0]
        return Transcript(
            self._tokenizer.decode(without_repeats(tokens)).replace("\ufffd", "").strip(),
            math.exp(result.scores[0]),
            speech=result.no_speech_prob < _NO_SPEECH,
            score=partial(self._score, encoded, window // encoder.HOP),
        )

    def _generate(self, encoded: Any, limit: int) -> Any:
        return self._model.generate(
            encoded,
            [self._prompt],
            beam_size=1,
            max_length=2 * limit,  # CTranslate2 allows half of this for new tokens
            return_scores=True,
            return_no_speech_prob=True,
        )[0]

    def _score(self, encoded: Any, frames: int, texts: Sequence[str]) -> list[float]:
        """Whisper does not score the end of a text, so each should end in its punctuation."""
        scores = []
        for text in texts:
            tokens = self._tokenizer.encode(text, add_special_tokens=False).ids
            aligned = self._model.align(encoded, self._prompt[:-1], [tokens], frames)[0]
            scores.append(float(np.log(np.maximum(aligned.text_token_probs, 1e-12)).sum()))
        return scores


class _Stream:
    def __init__(self, whisper: Whisper) -> None:
        self._whisper = whisper
        self._pieces: list[Samples] = []

    def feed(self, samples: Samples) -> None:
        self._pieces.append(samples)

    def partial(self) -> str:
        transcript = self.finish()
        return transcript.text if transcript.speech else ""

    def finish(self) -> Transcript:
        return self._whisper.transcribe(np.concatenate(self._pieces))
