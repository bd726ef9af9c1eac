"""Transcribing one piece of speech, and trying again where the text does not cover it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kowairo.interfaces import RATE, Samples
from kowairo_plugins.whisper.beam import Attempt, decode
from kowairo_plugins.whisper.coverage import Coverage
from kowairo_plugins.whisper.drafts import Text
from kowairo_plugins.whisper.languages import choose_language
from kowairo_plugins.whisper.loudness import Loudness
from kowairo_plugins.whisper.model import Model
from kowairo_plugins.whisper.rescoring import EncodedSpeech
from kowairo_plugins.whisper.spectrogram import STEP

Drafts = dict[str, list[Text]]
"""What was last tried for an utterance, by language."""

_MOST_BANS, _MOST_HALVINGS = 3, 3
# Attempts are compared by their log probability, less these penalties.
_PENALTY_A_MISSED_SECOND, _PENALTY_AN_ECHO, _PENALTY_FOR_NO_END = 15.0, 2.0, 20.0
# Whisper writes text for any noise. A whole utterance is taken for noise only if Whisper both
# doubts the speech and is very unsure of its text, since a grunt such as うん shows either sign.
_NO_SPEECH, _NO_SPEECH_IF_SHORT, _SHORT_S, _NO_CHANCE = 0.75, 0.9, 1.5, math.log(0.15)
_NO_SPEECH_IN_PART = 0.6  # A part of an utterance, or a steady sound, is dropped sooner.


@dataclass(frozen=True)
class Passage:
    """A stretch of speech in one language, and what was written for it."""

    samples: Samples
    language: str
    no_speech: float
    """Whisper's probability that this is no speech at all."""
    loudness: Loudness
    attempt: Attempt
    coverage: Coverage
    listed: bool = True
    """False for speech in an unlisted language, which is not transcribed."""

    @property
    def text(self) -> str:
        """What was written, up to the first echo if the decoder never stopped."""
        stop = None if self.attempt.ended else min(self.coverage.echoes, default=None)
        return self.coverage.vocabulary.decode(self.attempt.tokens[:stop]).strip()

    @property
    def evidence(self) -> float:
        """The higher, the better the text accounts for the speech."""
        faults = _PENALTY_A_MISSED_SECOND * self.coverage.missed_s
        faults += _PENALTY_AN_ECHO * len(self.coverage.echoes)
        faults += _PENALTY_FOR_NO_END * (not self.attempt.ended)
        return float(self.attempt.scores.sum()) - faults

    def is_speech(self, alone: bool) -> bool:
        """Whether to believe the text, as a whole utterance or as a part beside others."""
        doubted, flat = self.no_speech > _NO_SPEECH_IN_PART, not self.loudness.seconds
        if not alone or flat:
            return not doubted and (alone or not flat)
        doubt = _NO_SPEECH_IF_SHORT if len(self.samples) <= _SHORT_S * RATE else _NO_SPEECH
        unsure = self.attempt.scores.mean() < _NO_CHANCE or not self.attempt.ended
        return not (self.no_speech > doubt and unsure)


class Transcriber:
    """Turns pieces of speech into passages. Several threads may use it at the same time."""

    def __init__(self, model: Model, languages: Sequence[str]) -> None:
        self._model, self._languages = model, languages

    def glance(self, speech: EncodedSpeech, preferred: str, drafts: Drafts) -> Passage:
        """The first attempt. Speech of doubtful language is taken to be in the `preferred` one."""
        loudness = Loudness(speech.samples)
        heard, no_speech = speech.languages(preferred)
        language = choose_language(heard, self._languages, preferred, loudness.seconds)
        listed = language in self._languages or not self._languages
        root = speech.tree(language if listed else preferred)
        attempt = decode(root, speech.limit if listed else 0, drafts.get(language, ()))
        coverage = Coverage(attempt, root.vocabulary, loudness)
        return Passage(speech.samples, language, no_speech, loudness, attempt, coverage, listed)

    def hear(
        self, speech: EncodedSpeech, preferred: str, drafts: Drafts, halvings: int = _MOST_HALVINGS
    ) -> list[Passage]:
        """The best account of `speech`: one passage, or several if that covers more of it."""
        first = self.glance(speech, preferred, drafts)
        if not first.listed:
            return [first]
        whole = max(self._without_echoes(speech, first), key=lambda passage: passage.evidence)
        faulty = whole.coverage.missed_s or whole.coverage.echoes or not whole.attempt.ended
        cut = whole.coverage.cut() if faulty and halvings else None
        if cut is None:
            return [whole]
        parts: list[Passage] = []
        drafts = {whole.language: whole.attempt.tried}
        for half in (speech.samples[: cut * STEP], speech.samples[cut * STEP :]):
            passing = EncodedSpeech(self._model, half, remember=False)
            parts += self.hear(passing, whole.language, drafts, halvings - 1)
        believed = all(part.listed and part.is_speech(alone=False) for part in parts)
        return parts if believed and sum(p.evidence for p in parts) > whole.evidence else [whole]

    def _without_echoes(self, speech: EncodedSpeech, passage: Passage) -> Iterator[Passage]:
        """`passage`, and then attempts that may not take the step which began its first echo."""
        yield passage
        root, banned = speech.tree(passage.language), set()
        for _ in range(_MOST_BANS):
            attempt, echoes = passage.attempt, passage.coverage.echoes
            if not echoes:
                return
            run = [place for n, place in enumerate(echoes) if place == echoes[0] + n]
            place = min(run, key=attempt.scores.__getitem__)
            banned.add((place, attempt.tokens[place]))
            attempt = decode(root, speech.limit, [tuple(attempt.tokens[:place])], banned)
            coverage = Coverage(attempt, root.vocabulary, passage.loudness)
            passage = replace(passage, attempt=attempt, coverage=coverage)
            yield passage
