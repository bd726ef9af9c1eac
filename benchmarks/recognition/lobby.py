"""Segmentation in reverberant Japanese babble 15 dB below the talker.

The talker's clips and the babble's are different ones of Common Voice's test split. The babble
has as much reverberant energy as direct, from a measured room.
"""

import json
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
from benchmarks.common import KOWAIRO, arguments, hush, in_turn, rows, spoken, timed
from scipy.signal import oaconvolve

from kowairo.audio.conversion import read_audio
from kowairo.audio.utterances import Cutter, Utterance
from kowairo.audio.wav import write_wav
from kowairo.config import Settings
from kowairo.interfaces import RATE, Samples, load_plugin

SETTLING_S = 40
GAP_S = 3
STRETCHES = 4  # of the babble: the share that ends in time varies by several points among them


def babble(clips: list[Samples], voices: int, length: int, room: Samples) -> Samples:
    random, dry = np.random.default_rng(voices), np.zeros(length, np.float32)
    for _ in range(voices):
        order = random.integers(len(clips), size=length // RATE)
        dry += np.concatenate([clips[n] for n in order])[random.integers(3 * RATE) :][:length]
    wet = oaconvolve(dry, room)[:length]
    mixed = dry / dry.std() + wet / wet.std()
    return (mixed / mixed.std() * 10 ** ((-26 - 15) / 20)).astype(np.float32)


def ends(samples: Samples, edges: np.ndarray) -> np.ndarray:
    """For each clip, the end of the last utterance that overlaps it."""
    cutter = Cutter(load_plugin("detectors", "silero")(), Settings())
    cuts = [cut for piece in np.array_split(samples, 200) for cut in cutter.push(piece)]
    found = [cut for cut in cuts if isinstance(cut, Utterance) and not cut.rejection]
    return np.array(
        [
            max((u.end for u in found if u.start < last - GAP_S and u.end > first), default=np.nan)
            for first, last in pairwise(edges)
        ]
    )


def finals(samples: Samples) -> int:
    with tempfile.TemporaryDirectory() as folder:
        write_wav(file := Path(folder, "babble.wav"), samples)
        output = timed([*KOWAIRO, "analyze", "--json", str(file)]).output
    events = map(json.loads, output.splitlines())
    return sum(e["type"] == "recognition.final" and e["start"] > SETTLING_S for e in events)


def main(corpora: Path) -> None:
    clips = spoken(rows(corpora / "commonvoice-ja", "test"))
    talker, others = clips[::2], clips[1::2]
    room = read_audio(corpora / "noise" / "rir_clap.wav")
    quiet = in_turn(talker, GAP_S, lead=SETTLING_S)
    edges = np.cumsum([SETTLING_S] + [len(clip) / RATE + GAP_S for clip in talker])
    expected = ends(quiet, edges)
    for voices in (1, 2, 4, 8):
        noise = babble(others, voices, (3600 + SETTLING_S) * RATE, room)
        stretches = noise[: STRETCHES * len(quiet)].reshape(STRETCHES, -1)
        error = np.array([ends(quiet + stretch, edges) for stretch in stretches]) - expected
        print(
            f"{voices} voices: of {error.size} utterances {np.mean(~np.isnan(error)):.1%} found, "
            f"{np.mean(np.abs(error) <= 0.3):.1%} end within 300 ms; an hour of the babble alone "
            f"gives {finals(noise + hush(len(noise) / RATE))} finals",
            flush=True,
        )


if __name__ == "__main__":
    main(arguments(__doc__).parse_args().corpora)
