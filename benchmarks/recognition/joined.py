"""Whether long utterances of two speakers lose or repeat a sentence.

Each is 10 to 20 s of real sentences, with pauses too short to end an utterance and the second
speaker up to 8 dB quieter. Every other one is heard in a room, and again with noise in it. The
transcript's reading is aligned with the true one. A sentence is lost if it gets under 40% of its
length, and repeated if it gets over 160%.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from benchmarks.common import hush, letters, rows, spoken
from benchmarks.recognition.accuracy import errors
from benchmarks.recognition.speech import in_rooms, options
from rapidfuzz.distance import Levenshtein

from kowairo.config import Settings
from kowairo.interfaces import RATE, Samples, load_plugin
from kowairo_plugins.whisper.recognizer import Whisper

_LOST, _REPEATED = 0.4, 1.6


def dialogues(corpora: Path, split: str, count: int) -> Iterator[tuple[Samples, list[str]]]:
    """Each utterance, with its sentences."""
    table, random = rows(corpora / "commonvoice-ja", split), np.random.default_rng(0)
    clips, speakers = spoken(table), np.array([row["speaker"] for row in table])
    while count:
        pair = random.choice(np.unique(speakers), 2, replace=False)
        turns = [random.permutation(np.flatnonzero(speakers == one)) for one in pair]
        gains, goal = (1, 10 ** (random.uniform(-8, 0) / 20)), random.uniform(10, 18) * RATE
        samples, said = np.empty(0, np.float32), []
        for turn, n in enumerate(n for both in zip(*turns, strict=False) for n in both):
            if len(samples) < goal:  # A clip has 0.3 s before its speech, and 0.15 s after it.
                clip = clips[n][random.integers(RATE // 4) if turn else 0 :]
                samples = np.concatenate([samples, clip * gains[turn % 2]], dtype=np.float32)
                said.append(table[n]["text"])
        if 10 * RATE <= len(samples) <= 20 * RATE and len(said) > 1:
            count -= 1
            yield samples + hush(len(samples) / RATE), said


def shares(heard: str, sentences: Sequence[str]) -> list[float]:
    """How much of `heard` is aligned with each sentence, over that sentence's length."""
    edges = [0, *accumulate(map(len, sentences))]
    steps = Levenshtein.editops("".join(sentences), heard)
    changes = [(step.src_pos, {"insert": 1, "delete": -1}.get(step.tag, 0)) for step in steps]
    return [
        1 + sum(n for at, n in changes if start <= min(at, edges[-1] - 1) < end) / (end - start)
        for start, end in pairwise(edges)
    ]


def main(corpora: Path, split: str, size: str, count: int) -> None:
    whisper, reader = Whisper(Settings(whisper_model=size)), load_plugin("readers", "ja")()
    utterances, texts = zip(*dialogues(corpora, split, count), strict=True)
    for name, offset, half in (
        ("dry", 0, utterances[::2]),
        ("in rooms", 1, in_rooms(utterances[1::2], corpora, split, noisy=False)),
        ("in noisy rooms", 1, in_rooms(utterances[1::2], corpora, split)),
    ):
        heard = [whisper.transcribe(samples).text for samples in half]
        lost = repeated = 0
        for text, said in zip(heard, texts[offset::2], strict=True):
            found = shares(reader.reading(text), [reader.reading(one) for one in said])
            lost, repeated = lost + (min(found) < _LOST), repeated + (max(found) > _REPEATED)
            if min(found) < _LOST or max(found) > _REPEATED:
                print(f"  said  {' / '.join(said)}\n  heard {text}")
        truth = [letters("".join(said)) for said in texts[offset::2]]
        print(
            f"{name}: of {len(half)}, {lost} lose a sentence and {repeated} repeat one; "
            f"character error {errors([*map(letters, heard)], truth):.1%}",
            flush=True,
        )


if __name__ == "__main__":
    parser = options(__doc__)
    parser.add_argument("--count", type=int, default=100)
    given = parser.parse_args()
    main(given.corpora, given.split, given.size, given.count)
