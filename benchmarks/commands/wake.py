"""The robot's name in speech: real wake words, alone and before an order, and synthetic Japanese.

python -m benchmarks.commands.wake DATA
"""

from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
from benchmarks.commands.listening import Ears, Heard, arguments, in_order, written
from benchmarks.commands.trials import lines, speech
from benchmarks.speakers.adaptation_speech import noises, styles

from kowairo.audio.conversion import read_audio
from kowairo.training.corpora.manifest import read_manifest

NAMES = ("コワイロ", "ハナコ", "ペッパー", "ロボ太")
CALLS = ("{name}、{text}", "ねえ{name}、{text}", "{text}、{name}", "{name}さん、{text}")


class Calls:
    """Counts how often the name was heard, and the command beside it."""

    def __init__(self, ears: Ears) -> None:
        self._interpreter = cache(ears.interpreter)
        self._counts: dict[str, Counter] = {}

    def judge(self, condition: str, heard: Heard, name: str, answer: str = "", **lists) -> None:
        result = heard.read(self._interpreter(wake=name, **lists))
        command = result.command
        found = command and (command.phrase or written(command.intent, command.slots))
        counts = self._counts.setdefault(condition, Counter())
        counts.update(all=1, named=result.named, right=found == answer)
        if result.named == ("not said" in condition) or (answer and found != answer):
            print(f"{condition}: {name}, {answer} written {heard.transcript.text} gave {found}")

    def show(self) -> None:
        for condition, n in sorted(self._counts.items()):
            print(f"{condition:36} named {n['named']}/{n['all']}, command right {n['right']}")


def english(data: Path, ears: Ears, calls: Calls, every: int) -> None:
    words = read_manifest(data / "corpora/wake-words/manifest.tsv")
    orders = read_manifest(data / "corpora/barista/manifest.tsv")
    intents, names = (data / "corpora/barista/intents.yaml").read_text(), {w.text for w in words}
    for number, word in list(enumerate(words))[::every]:
        alone = ears.hear(read_audio(word.path))
        for name in sorted(names):
            calls.judge("real, alone" if name == word.text else "real, not said", alone, name)
        if number % 4 == 0:
            order = orders[number % len(orders)]
            parts = [alone.utterance.samples, read_audio(order.path)]
            both = np.concatenate([part / (2 * np.abs(part).max()) for part in parts])
            answer = in_order(f"{order.value('intent')} {order.value('slots')}")
            calls.judge(
                "real, before an order", ears.hear(both), word.text, answer, intents=intents
            )


def japanese(data: Path, ears: Ears, calls: Calls, every: int) -> None:
    commands = [row["text"] for row in lines("commands_test") if row["kind"] == "command"]
    files = [file for voice in ("takumi", "tohoku-f01") for file in styles(data, voice).values()]
    phrases = "\n".join(commands)
    for condition, noise in (("quiet", []), ("10 dB", noises(data, "test"))):
        for number, text in list(enumerate(commands[:64]))[::every]:
            name, call = NAMES[number % 4], CALLS[number // 4 % 4]
            said = call.format(name=name, text=text)
            heard = ears.hear(speech(files[number * 3 // 2 % len(files)], said, noise, number))
            calls.judge(f"synthetic, {condition}", heard, name, text, phrases=phrases)
            for other in sorted(set(NAMES) - {name}):
                calls.judge(f"synthetic, {condition}, not said", heard, other, phrases=phrases)


def main() -> None:
    options, ears = arguments(__doc__).parse_args(), Ears()
    calls = Calls(ears)
    english(options.data, ears, calls, options.every)
    japanese(options.data, ears, calls, options.every)
    calls.show()


if __name__ == "__main__":
    main()
