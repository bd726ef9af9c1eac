"""Real coffee orders in kitchen noise, orders for a value that is not listed, and other speech.

python -m benchmarks.commands.barista DATA
"""

import random
from functools import cache

import numpy as np
import yaml
from benchmarks.commands.listening import Ears, Tally, arguments, in_order

from kowairo.audio.conversion import read_audio
from kowairo.interfaces import RATE, Samples
from kowairo.training.corpora.manifest import read_manifest

SNRS_DB = (24, 6)
_WINDOW = 2048


def mixed(speech: Samples, noise: Samples, snr_db: float, seed: int) -> Samples:
    """As Picovoice mixes them: the ratio is that of the loudest 2,048 samples of each."""

    def loudest(samples: Samples) -> float:
        return (
            np.square(samples[: len(samples) // _WINDOW * _WINDOW])
            .reshape(-1, _WINDOW)
            .sum(1)
            .max()
        )

    speech = np.pad(speech, RATE // 2)
    piece = noise[random.Random(seed).randrange(len(noise) - len(speech)) :][: len(speech)]
    both = speech + piece * np.sqrt(loudest(speech) / loudest(piece) / 10 ** (snr_db / 10))
    return (both / (2 * np.abs(both).max())).astype(np.float32)


def main() -> None:
    options, ears, tally = arguments(__doc__).parse_args(), Ears(), Tally()
    folder = options.data / "corpora/barista"
    templates, noise = (folder / "intents.yaml").read_text(), read_audio(folder / "kitchen.opus")
    lists = ears.interpreter(intents=templates)

    @cache
    def without(slot: str, value: str):
        table = yaml.safe_load(templates)
        table["lists"][slot]["values"].remove(value)
        return ears.interpreter(intents=yaml.safe_dump(table))

    for seed, clip in list(enumerate(read_manifest(folder / "manifest.tsv")))[:: options.every]:
        slots = clip.value("slots")
        for snr_db in SNRS_DB:
            heard = ears.hear(mixed(read_audio(clip.path), noise, snr_db, seed))
            tally.judge(f"{snr_db} dB", heard, lists, in_order(f"{clip.value('intent')} {slots}"))
            missing = random.Random(seed + snr_db).choice(slots.split(";"))
            if not tally.judge(
                f"{snr_db} dB, a value taken out", heard, without(*missing.split("=")), None
            ):
                print(f"    without {missing}")
    others = read_manifest(options.data / "corpora/speechocean/manifest.tsv")
    for clip in [clip for clip in others if clip.value("split") == "test"][:: options.every]:
        tally.judge("speechocean", ears.hear(read_audio(clip.path)), lists, None)
    tally.show()


if __name__ == "__main__":
    main()
