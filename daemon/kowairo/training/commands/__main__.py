"""Fit the weights by which a command is accepted, and write commands/acceptance.json."""

import argparse
import random
from pathlib import Path

import msgspec
from tqdm import tqdm

from kowairo import paths
from kowairo.commands.acceptance import FILE, Rules, shipped_rules
from kowairo.files import atomic_write
from kowairo.training.commands.corpus import gather
from kowairo.training.commands.fitting import CUES, fit, tally
from kowairo.training.commands.hearing import TrialListener


def main() -> None:
    parser = argparse.ArgumentParser("python -m kowairo.training.commands", description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds hts-voices/, noise/ and so on")
    parser.add_argument("nitech", type=Path, help="the HTS voice NIT ATR503 M001 (.htsvoice)")
    parser.add_argument("voices", type=Path, nargs="*", help="English Piper voices (.onnx)")
    parser.add_argument("--english", action="store_true", help="leave the Japanese rules as is")
    parser.add_argument("--trials", type=int, help="use only this many, drawn at random")
    parser.add_argument(
        "--cache",
        type=Path,
        default=paths.cache_dir() / "commands",
        help="keeps the recogniser's answers; delete it after changing the recogniser",
    )
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    trials, enrolments = gather(options.corpora, options.nitech, sorted(options.voices))
    order = [
        (n, one) for n, one in enumerate(trials) if one.language == "en" or not options.english
    ]
    random.Random(1).shuffle(order)
    listener = TrialListener(options.cache, enrolments)
    outcomes = [
        outcome
        for number, trial in tqdm(order[: options.trials], disable=None)
        for outcome in listener.outcomes(trial, number)
    ]
    rules = fit(outcomes)
    if options.english:  # The rule for exact matches serves both languages, so it stays too.
        rules = shipped_rules() | {name: one for name, one in rules.items() if name != "exact"}
    with atomic_write(FILE) as file:
        file.write(msgspec.json.format(msgspec.json.encode(Rules(2, rules))) + b"\n")
    for kind in CUES:
        for group, n in sorted(tally(outcomes, rules, kind).items()):
            print(
                f"{kind:16} {group:18} right {n['right']}/{n['commands']}, wrong {n['wrong']}, "
                f"others accepted {n['accepted']}/{n['others']}"
            )


if __name__ == "__main__":
    main()
