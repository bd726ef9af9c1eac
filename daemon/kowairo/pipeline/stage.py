"""What a stage is. `stages.py` has the stages themselves."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

from kowairo.audio.segmenter import Verdict, VerdictWanted
from kowairo.audio.utterances import Utterance
from kowairo.commands.list_files import ListFiles, read_list_files
from kowairo.config import Settings
from kowairo.events import SpeechEvent

_Engines = TypeVar("_Engines")
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Setup:
    """All that a worker is built from."""

    settings: Settings
    lists: ListFiles

    @classmethod
    def read(cls, settings: Settings) -> "Setup":
        """These settings, with the lists that they name as they are now."""
        return cls(settings, read_list_files(settings))


@dataclass(frozen=True)
class WorkerKind(Generic[_Engines]):
    """Where stages run, and how the engines that they need there are loaded."""

    name: str
    load: Callable[[Setup, int], _Engines]
    """Given the setup and the number of threads that will call the engines at once."""


@dataclass(frozen=True, eq=False)
class Stage(Generic[_Engines, _Value]):
    """One step in the analysis of an utterance."""

    name: str
    worker: WorkerKind[_Engines]
    inputs: tuple["Stage[Any, Any]", ...]
    run: Callable[[_Engines, "Results"], _Value]
    """A function at the top level of a module, so that it can be sent to another process."""
    fallback: Callable[["Results"], _Value] | None = None
    """What stands in if the stage fails. Without one, the utterance is dropped."""
    rejects: Callable[[_Value], bool] | None = None
    """Whether a result shows that the utterance is not speech."""
    shed_counter: str | None = None
    """If set, the stage is never tried twice, and under load its fallback is used and counted."""
    after_finals: int = 0
    """How many finals each earlier utterance must have had before this stage may run."""
    closes_stream: bool = False
    """With an incremental recogniser it can run only once, after the utterance has ended."""


class Results:
    """An utterance, and the value of each stage that has run on it."""

    def __init__(self, utterance: Utterance) -> None:
        self.utterance = utterance
        self._values: dict[str, Any] = {}
        self.speech = True
        """False once a stage has found that the utterance is not speech."""

    def __contains__(self, stage: Stage[Any, Any]) -> bool:
        return stage.name in self._values

    def __getitem__(self, stage: Stage[Any, _Value]) -> _Value:
        return self._values[stage.name]

    def __setitem__(self, stage: Stage[Any, _Value], value: _Value) -> None:
        self._values[stage.name] = value
        self.speech &= not (stage.rejects and stage.rejects(value))

    def get(self, stage: Stage[Any, _Value]) -> _Value | None:
        return self._values.get(stage.name)

    def add(self, stage: Stage[_Engines, Any], engines: _Engines) -> None:
        """Run `stage` in this process, and keep its value."""
        self[stage] = stage.run(engines, self.inputs_of(stage))

    def is_of(self, utterance: Utterance) -> bool:
        """Whether `utterance`, of the same stream, has the samples that these results are of."""
        own, other = ((one.start, one.end, len(one.samples)) for one in (self.utterance, utterance))
        return own == other

    def ended_as(self, utterance: Utterance) -> "Results":
        """The results for an utterance that has ended: these, if they are of the same samples."""
        if not self.is_of(utterance):
            return Results(utterance)
        self.utterance = utterance
        return self

    def inputs_of(self, stage: Stage[Any, Any]) -> "Results":
        """Only what `stage` has declared that it reads."""
        inputs = Results(self.utterance)
        inputs._values = {each.name: self[each] for each in stage.inputs}
        return inputs

    def missing(self, targets: Iterable[Stage[Any, Any]]) -> list[Stage[Any, Any]]:
        """The stages that must yet run to give `targets`, each after its inputs."""
        found: dict[Stage[Any, Any], None] = {}

        def visit(stage: Stage[Any, Any]) -> None:
            if stage not in self and stage not in found:
                for each in stage.inputs:
                    visit(each)
                found[stage] = None

        for target in targets:
            visit(target)
        return list(found)


Final = Stage[Any, list[SpeechEvent]]
"""A stage whose value is published. It runs in the daemon, once, after the utterance has ended."""


@dataclass(frozen=True)
class Plan:
    """What is wanted of each utterance. The order of the stages follows from their inputs."""

    finals: tuple[Final, ...]
    """In the order in which they are published."""
    speaker_change: Stage[Any, Verdict] | None = None
    end_of_turn: Stage[Any, Verdict] | None = None

    @cached_property
    def verdicts(self) -> tuple[Stage[Any, Verdict], ...]:
        """The stages whose value goes back to the segmenter."""
        return tuple(filter(None, (self.speaker_change, self.end_of_turn)))

    def asked(self, question: VerdictWanted) -> "Plan":
        """This plan with only the verdicts that the segmenter wants."""
        return self if question.about_end else replace(self, end_of_turn=None)

    def verdict(self, results: Results) -> Verdict | None:
        """The first verdict that says anything, or None while an earlier one is still to come."""
        for stage in self.verdicts if results.speech else ():
            if stage not in results or results[stage] != Verdict():
                return results.get(stage)
        return Verdict()
