"""What the command benchmarks share: an utterance is recognised once, and read with many lists."""

import argparse
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from kowairo.audio.utterances import Utterance, whole_utterance
from kowairo.commands.interpreter import Interpreter
from kowairo.commands.list_files import ListFile, ListFiles
from kowairo.commands.results import Interpretation
from kowairo.config import Settings
from kowairo.interfaces import Samples, Transcript, load_plugin


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="holds corpora/")
    parser.add_argument("--every", type=int, default=1, help="use only every so-manieth utterance")
    return parser


@dataclass(frozen=True)
class Heard:
    utterance: Utterance
    transcript: Transcript

    def read(self, interpreter: Interpreter, evidence=None) -> Interpretation:
        """What the lists make of it. An utterance that the daemon would reject has no words."""
        transcript = Transcript("", 0.0) if self.utterance.rejection else self.transcript
        return interpreter.interpret(transcript, self.transcript.language or "ja", evidence)


class Ears:
    """The detector and the recogniser, with the default settings but for `changes`."""

    def __init__(self, **changes: object) -> None:
        self.settings = Settings().replace(**changes)
        self.recognizer = load_plugin("recognizers", self.settings.recognizer)(self.settings)
        self._detector = load_plugin("detectors", self.settings.detector)()

    def hear(self, samples: Samples) -> Heard:
        utterance = whole_utterance(samples, self._detector, self.settings)
        stream = self.recognizer.open()
        stream.feed(utterance.samples)
        return Heard(utterance, stream.finish())

    def interpreter(self, wake: str | None = None, **texts: str) -> Interpreter:
        """For lists with these texts."""
        files = ListFiles(**{kind: ListFile(kind, text) for kind, text in texts.items()})
        return Interpreter(files, self.settings.replace(wake=wake))


class Tally:
    """Counts the results by condition, and prints each mistake."""

    def __init__(self) -> None:
        self._counts: dict[str, Counter] = defaultdict(Counter)

    def judge(
        self, condition: str, heard: Heard, lists: Interpreter, expected: str | None, evidence=None
    ) -> bool:
        """`expected` is a phrase, an intent with its slots as "Go floor=3;wing=east", or None."""
        began = time.process_time()
        command = heard.read(lists, evidence).command
        answer = command and (command.phrase or written(command.intent, command.slots))
        counts = self._counts[condition]
        counts["seconds"] += time.process_time() - began
        if expected:
            counts.update(
                commands=1, right=answer == expected, wrong=answer not in (None, expected)
            )
        else:
            counts.update(others=1, accepted=bool(answer))
        if answer != expected:
            print(
                f"{condition}: {expected} written {heard.transcript.text} gave {answer}", flush=True
            )
        return answer == expected

    def show(self) -> None:
        print(f"{'':32} {'right':>9} {'wrong':>6} {'accepted':>9} {'added ms':>9}")
        for name, n in sorted(self._counts.items()):
            cost = 1000 * n["seconds"] / (n["commands"] + n["others"])
            print(
                f"{name:32} {n['right']:5}/{n['commands']:<3} {n['wrong']:6} "
                f"{n['accepted']:5}/{n['others']:<3} {cost:9.0f}"
            )


def written(intent: str, slots: dict) -> str:
    return f"{intent} " + ";".join(f"{name}={value}" for name, value in sorted(slots.items()))


def in_order(answer: str) -> str:
    """An intent with its slots as `written` gives them. A phrase stays as it is."""
    intent, _, slots = answer.partition(" ")
    return written(intent, dict(pair.split("=") for pair in slots.split(";"))) if slots else answer
