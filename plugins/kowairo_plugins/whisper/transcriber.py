"""Transcribing one piece of speech, and trying again where the text does not cover it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from kowairo_plugins.whisper.beam import decode
from kowairo_plugins.whisper.confidence import confidence
from kowairo_plugins.whisper.coverage import Coverage
from kowairo_plugins.whisper.drafts import Text
from kowairo_plugins.whisper.languages import choose_language
from kowairo_plugins.whisper.model import WhisperNetwork
from kowairo_plugins.whisper.passages import Passage
from kowairo_plugins.whisper.rescoring import EncodedSpeech
from kowairo_plugins.whisper.spectrogram import STEP

Drafts = dict[str, list[Text]]
"""What was last tried for an utterance, by language."""

_MOST_BANS, _MOST_HALVINGS = 3, 3
_UNSURE = -0.9  # Below this mean log probability of a token, the language may have been wrong.
_TO_SWITCH = 0.5  # Whisper invents English in noise, so a second language needs this confidence.


class Transcriber:
    """Turns pieces of speech into passages. Several threads may use it at the same time."""

    def __init__(self, model: WhisperNetwork, languages: Sequence[str]) -> None:
        self._model, self._languages = model, languages

    def glance(self, speech: EncodedSpeech, preferred: str, drafts: Drafts) -> Passage:
        """The first attempt. Speech of doubtful language is taken to be in the `preferred` one."""
        heard, no_speech = speech.languages(preferred)
        sounding_s = speech.loudness.seconds
        chosen = choose_language(heard, self._languages, preferred, sounding_s, no_speech)
        passage = self._written(speech, chosen, preferred, drafts)
        if passage.listed and chosen != preferred and passage.attempt.scores.mean() < _UNSURE:
            both = passage, self._written(speech, preferred, preferred, drafts)
            return max(both, key=lambda one: heard[one.language] + one.evidence)
        return passage

    def hear(
        self, speech: EncodedSpeech, preferred: str, drafts: Drafts, halvings: int = _MOST_HALVINGS
    ) -> list[Passage]:
        """The best account of `speech`: one passage, or several if that covers more of it."""
        first = self.glance(speech, preferred, drafts)
        if not first.listed or (first.doubted and first.invented):
            return [first]
        whole = max(self._with_bans(speech, first), key=attrgetter("evidence"))
        faulty = whole.coverage.missed_s or whole.coverage.echoes or not whole.attempt.ended
        cut = whole.coverage.cut() if faulty and halvings else None
        if cut is None:
            return [whole]
        parts: list[Passage] = []
        drafts = {whole.language: whole.attempt.tried}
        for half in (speech.samples[: cut * STEP], speech.samples[cut * STEP :]):
            passing = EncodedSpeech(self._model, half, remember=False)
            parts += self.hear(passing, whole.language, drafts, halvings - 1)
        evidence = sum(part.evidence_as_part for part in parts)
        return parts if evidence > whole.evidence else [whole]

    def reconciled(self, passages: Sequence[Passage]) -> list[Passage]:
        """`passages`, with any unsure one in a second language written in the main one instead."""
        if len({passage.language for passage in passages}) == 1:
            return list(passages)
        shares = [confidence(passage, self._model.size) for passage in passages]
        main = passages[shares.index(max(shares))]
        found = list(passages)
        for place, (one, share) in enumerate(zip(passages, shares, strict=True)):
            if one.listed and main.listed and one.language != main.language and share < _TO_SWITCH:
                speech = EncodedSpeech(self._model, one.samples, remember=False)
                found[place] = self._written(speech, main.language, main.language, {})
        return found

    def _written(
        self, speech: EncodedSpeech, language: str, preferred: str, drafts: Drafts
    ) -> Passage:
        """One decoding. Speech in a language that is not listed gets no text."""
        listed = language in self._languages or not self._languages
        root, loudness = speech.tree(language if listed else preferred), speech.loudness
        attempt = decode(root, speech.limit if listed else 0, drafts.get(language, ()))
        coverage = Coverage(attempt, root.vocabulary, loudness)
        _, no_speech = speech.languages(preferred)
        return Passage(speech.samples, language, no_speech, loudness, attempt, coverage, listed)

    def _with_bans(self, speech: EncodedSpeech, passage: Passage) -> Iterator[Passage]:
        """`passage`, then attempts that may not take the step which began an invention or echo."""
        yield passage
        root, banned = speech.tree(passage.language), set()
        for _ in range(_MOST_BANS):
            attempt = passage.attempt
            faults = [0] if passage.invented and attempt.tokens else passage.coverage.echoes
            if not faults:
                return
            run = [place for n, place in enumerate(faults) if place == faults[0] + n]
            place = min(run, key=attempt.scores.__getitem__)
            banned.add((place, attempt.tokens[place]))
            attempt = decode(root, speech.limit, [tuple(attempt.tokens[:place])], banned)
            coverage = Coverage(attempt, root.vocabulary, passage.loudness)
            passage = replace(passage, attempt=attempt, coverage=coverage)
            yield passage
