"""Running the recogniser and the speakers' models on the trials, and keeping what they answer."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import joblib

from kowairo.audio.utterances import whole_utterance
from kowairo.commands.candidates import candidates
from kowairo.commands.command_set import CommandSet
from kowairo.commands.drafts import Candidate
from kowairo.commands.grammar import Goal
from kowairo.commands.phone_scores import heard_phones
from kowairo.config import Settings
from kowairo.hmm import features, graph
from kowairo.hmm.adaptation import Adapted, Reading, adapt
from kowairo.hmm.htk import load_model
from kowairo.hmm.lexicon import Lexicon
from kowairo.hmm.spotter import Spotter
from kowairo.interfaces import Entry, Samples, Transcript, load_plugin
from kowairo.language.wordings import Wording
from kowairo.training.commands.phone_speech import FIRST_STAGE
from kowairo.training.commands.trials import Lists, Trial

_WITHOUT_PHONES = 3
"""Every so-manieth Japanese trial is also run as for a model that has no phone network."""


@dataclass(frozen=True)
class TrialOutcome:
    """One trial with one list."""

    trial: Trial
    transcript: Transcript
    answer: Goal | None
    exact: Goal | None
    candidates: list[Candidate]
    kinds: tuple[str, ...]
    """The kinds of recogniser that the trial was run as for: "phones", "decoder" or "score"."""


class _Remembered:
    """Stands in for an object that is costly to make, and makes it only for a new question."""

    def __init__(self, make: Callable[[], Any], answers: dict[str, Any], name: str) -> None:
        self._make, self._answers, self._name = make, answers, name

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def ask(*arguments: Any) -> Any:
            plain = [one for one in arguments if isinstance(one, str | list | int)]
            if (key := f"{self._name} {method} {plain}") not in self._answers:
                self._answers[key] = getattr(self._make(), method)(*arguments)
            return self._answers[key]

        return ask


class TrialListener:
    """`folder` keeps the audio and every answer, so that fitting again takes seconds."""

    def __init__(self, folder: Path, enrolments: dict[str, Callable[[], list[Any]]]) -> None:
        """`enrolments` gives, for some speakers, each enrolment's samples, text and style."""
        self._folder, self._enrolments = folder, enrolments
        self._detector = load_plugin("detectors", "silero")()
        self._spotter = cache(self._make_spotter)
        self._adapted = cache(self._adapt)

    def outcomes(self, trial: Trial, number: int) -> Iterator[TrialOutcome]:
        name = f"{trial.group} {number} {trial.speaker} {trial.said}"
        file = self._folder / hashlib.sha256(name.encode()).hexdigest()[:16]
        kept: dict[str, Any]
        kept = joblib.load(file) if file.exists() else {"samples": self._cut(trial.samples())}
        size, heard = len(kept), cache(lambda: _transcribe(kept["samples"], trial.language))
        if "transcript" not in kept:
            kept["transcript"] = Transcript(heard().text, heard().confidence, heard().speech)
        encoded: Any = _Remembered(lambda: heard().decoder, kept, "encoder")
        heard_as = heard_phones(encoded, trial.language, self._folder / FIRST_STAGE)
        for (lists, answer), kinds in product(trial.answers.items(), _ways(trial, number)):
            tag, phones = joblib.hash(lists), heard_as if "phones" in kinds else None
            decoder = _Remembered(lambda: heard().decoder, kept, tag)
            transcript = replace(kept["transcript"], decoder=decoder)
            if kinds == ("score",):
                score = partial(_scores, decoder, trial.language)
                transcript = replace(transcript, decoder=None, score=score)
            evidence: Any = None
            if trial.speaker in self._enrolments:
                spotter = self._spotter(trial.speaker, lists.phrases)
                evidence = _Remembered(cache(partial(spotter.examine, kept["samples"])), kept, tag)
            commands = _commands(lists, trial.language)
            lookup = commands.matchers[trial.language].looking_at(transcript.text)
            exact, near = lookup.find(transcript.text), []
            if not exact and (phones or not lookup.goes_on(transcript.text)):
                said, favourite = Wording("", transcript.text, ""), commands.favoured(evidence)
                near = candidates(lookup, transcript, said, phones, evidence, favourite)
            goal = exact[1].goal if exact else None
            yield TrialOutcome(trial, kept["transcript"], answer, goal, near, kinds)
        if len(kept) > size:
            joblib.dump(kept, file)

    def _cut(self, samples: Samples) -> Samples:
        return whole_utterance(samples, self._detector, Settings()).samples

    def _make_spotter(self, speaker: str, phrases: Sequence[str]) -> Spotter:
        return Spotter(_hmms(), Lexicon("ja"), self._adapted(speaker), phrases)

    def _adapt(self, speaker: str) -> Adapted:
        if not (file := self._folder / f"{speaker}.profile").exists():
            takes = []
            for samples, text, style in self._enrolments[speaker]():
                quiet, noisy = features.extract_with_noise(self._cut(samples))
                sentence = graph.sentence(_hmms(), Lexicon("ja").sentence(text))
                takes.append(Reading(quiet, sentence, style, noisy))
            joblib.dump(adapt(_hmms(), takes), file)
        return joblib.load(file)


def _ways(trial: Trial, number: int) -> list[tuple[str, ...]]:
    """Each run of a trial, as the kinds of recogniser that it stands for."""
    if trial.language != "ja":  # A decoder reads the speech again, which changes every cue.
        return [("phones", "decoder"), ("score",)]
    return [("phones",), ("decoder", "score")][: 1 + (number % _WITHOUT_PHONES == 0)]


def _scores(decoder: Any, language: str, texts: Sequence[str]) -> list[float]:
    return list(decoder.score(list(texts), language))


@cache
def _hmms() -> Any:
    return load_model(Settings().hmm_model)


@cache
def _recognizer(language: str) -> Any:
    return load_plugin("recognizers", "whisper")(Settings(language=language, whisper_model="small"))


def _transcribe(samples: Samples, language: str) -> Transcript:
    stream = _recognizer(language).open()
    stream.feed(samples)
    return stream.finish()


@cache
def _commands(lists: Lists, language: str) -> CommandSet:
    return CommandSet([Entry(text, text) for text in lists.phrases], lists.intents, [language])
