"""Recognition with Whisper, on a window as short as the utterance allows."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import FRAME, RATE, BufferedStream, Samples, Transcript, plugins
from kowairo.models import store
from kowairo_plugins.whisper import encoder, scoring
from kowairo_plugins.whisper.repeats import droning, suspicious, without_loop
from kowairo_plugins.whisper.silence import ShortWindow
from kowairo_plugins.whisper.spectrogram import LONGEST

_BEAMS = 2  # a step's cost is in reading the weights, so the second beam is nearly free
_TOKENS_A_SECOND = 14
# Whisper writes text for any noise. It is taken as no speech only if both signs agree, since
# grunts such as うん show either one, or if it has some doubt and writes a drone.
_NO_SPEECH, _NO_CONFIDENCE, _DOUBT = 0.75, 0.15, 0.4
# ええ too can come out as a drone, and a man's うん can show both signs.
_LONGEST_GRUNT, _NO_GRUNT = 1.5 * RATE, 0.9
_STRAY_SPACE = re.compile(r"(?<=[^\0-\x7f])\s+(?=[^\0-\x7f])")
_MOST_TOKENS = 440  # the decoder has 448 positions


@dataclass(frozen=True)
class _Decoded:
    text: str
    confidence: float
    speech: bool
    ran_away: bool


class Whisper:
    """A result that repeats itself or runs away is decoded again on a window of real silence."""

    incremental = False

    def __init__(self, settings: Settings, lanes: int = 1) -> None:
        name = f"whisper-{settings.whisper_model}"
        root = store.locate(name if name in plugins("models") else settings.whisper_model)
        folder = root / settings.language if (root / settings.language).is_dir() else root
        self._model = encoder.load(folder, settings.threads, lanes)
        self._short = ShortWindow(self._model, root)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        prompt = ("startoftranscript", settings.language, "transcribe", "notimestamps")
        self._prompt = [self._tokenizer.token_to_id(f"<|{name}|>") for name in prompt]
        if None in self._prompt:
            raise KowairoError(
                f"Whisper does not know the language {settings.language!r}; "
                "use a two-letter code such as ja or en"
            )
        self._separator = "" if settings.language in ("ja", "zh") else " "
        self._has_phones = (name, settings.language) == ("whisper-base", "ja")

    def open(self) -> BufferedStream:
        return BufferedStream(self.transcribe, self.glance)

    def glance(self, samples: Samples) -> str:
        """A quick guess at an unfinished utterance."""
        decoded = self._decode(self._short.encode(samples), len(samples), beams=1)
        return decoded.text if decoded.speech and not decoded.ran_away else ""

    def transcribe(self, samples: Samples) -> Transcript:
        """Recognise one whole utterance."""
        if len(samples) > LONGEST:
            parts = [self.transcribe(half) for half in _halves(samples)]
            text = self._separator.join(part.text for part in parts if part.speech)
            return Transcript(text, min(part.confidence for part in parts), bool(text))
        encoded = self._short.encode(samples)
        decoded = self._decode(encoded, len(samples))
        phones = partial(scoring.phone_probabilities, encoded, len(samples))
        if decoded.speech and (decoded.ran_away or suspicious(decoded.text)):
            window = min(max(10 * RATE, len(samples) + 4 * RATE), LONGEST)
            wider = encoder.encode(self._model, samples, window)
            second = self._decode(wider, len(samples))
            if len(second.text) <= len(decoded.text):
                encoded, decoded = wider, second
        return Transcript(
            without_loop(decoded.text).strip() if decoded.ran_away else decoded.text,
            decoded.confidence,
            speech=decoded.speech,
            score=partial(self._score, encoded),
            phones=phones if self._has_phones else None,
        )

    def _decode(self, encoded: Any, length: int, beams: int = _BEAMS) -> _Decoded:
        limit = min(220, 10 + round(_TOKENS_A_SECOND * length / RATE))
        result = self._model.generate(
            encoded,
            [self._prompt],
            beam_size=beams,
            max_length=2 * limit,  # CTranslate2 allows half of this for new tokens
            return_scores=True,
            return_no_speech_prob=True,
        )[0]
        tokens = result.sequences_ids[0]
        ran_away = len(tokens) >= limit
        confidence = 0.0 if ran_away else math.exp(result.scores[0])  # a token, on average
        text = self._tokenizer.decode(tokens).replace("\ufffd", "").strip()
        doubt, short = result.no_speech_prob, length <= _LONGEST_GRUNT
        noise = doubt > (_NO_GRUNT if short else _NO_SPEECH) and confidence < _NO_CONFIDENCE
        drone = doubt > _DOUBT and not short and droning(text)
        return _Decoded(
            text if self._separator else _STRAY_SPACE.sub("", text),
            confidence,
            speech=not (noise or drone),
            ran_away=ran_away,
        )

    def _score(self, encoded: Any, texts: Sequence[str]) -> list[float]:
        """Whisper does not score the end of a text, so each is given a full stop."""
        scores = []
        for text in texts:
            text = text.rstrip("。.!?！？、,… ")
            text = f" {text[:1].upper()}{text[1:]}." if self._separator else f"{text}。"
            tokens = self._tokenizer.encode(text, add_special_tokens=False).ids[:_MOST_TOKENS]
            # Only the probabilities are wanted, so the times are worked out for the fewest frames.
            prompt = self._prompt[:-1]
            aligned = self._model.align(encoded, prompt, [tokens], 2, median_filter_width=1)[0]
            scores.append(float(np.log(np.maximum(aligned.text_token_probs, 1e-12)).sum()))
        return scores


def _halves(samples: Samples) -> tuple[Samples, Samples]:
    """Cut at the quietest quarter of a second in the middle third."""
    third = len(samples) // 3 // FRAME
    power = np.square(samples[third * FRAME : 2 * third * FRAME]).reshape(-1, FRAME).sum(1)
    cut = (third + 4 + int(np.convolve(power, np.ones(8), "valid").argmin())) * FRAME
    return samples[:cut], samples[cut:]
