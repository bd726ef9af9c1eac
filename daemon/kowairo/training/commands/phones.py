"""Train the phone network, and write commands/phones.safetensors.

Its labels are model-labelled: they are the texts as Open JTalk reads them. The network first learns
without the speakers of the trials. That stage stays in the cache, so that the rules of acceptance
are fitted on voices that are new to it. It then goes on with all speakers.
"""

import argparse
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from kowairo import paths
from kowairo.commands.phone_network import FILE
from kowairo.training.commands.phone_learning import Weights, trained, untrained
from kowairo.training.commands.phone_speech import FIRST_STAGE, HELD_OUT, parts

_FIRST_EPOCHS, _LATER_EPOCHS = 5, 4


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m kowairo.training.commands.phones", description=__doc__
    )
    parser.add_argument("corpora", type=Path, help="holds hts-voices/, noise/ and so on")
    parser.add_argument("nitech", type=Path, help="the HTS voice NIT ATR503 M001 (.htsvoice)")
    parser.add_argument("--cache", type=Path, default=paths.cache_dir() / "commands")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    made = [(name, make()) for name, make in parts(options.corpora, options.nitech, options.cache)]
    everyone = [example for _, part in made for example in part]
    first = [example for name, part in made if name not in HELD_OUT for example in part]
    hours = sum(len(frames) for frames, _ in everyone) / 180_000
    print(f"{len(everyone)} utterances, {hours:.1f} hours", flush=True)
    weights = trained(untrained(first), first, _FIRST_EPOCHS, rate=3e-3)
    _save(weights, options.cache / FIRST_STAGE)
    _save(trained(weights, everyone, _LATER_EPOCHS, rate=1.5e-3), FILE)


def _save(weights: Weights, file: Path) -> None:
    save_file({name: array.astype(np.float16) for name, array in weights.items()}, file)


if __name__ == "__main__":
    main()
