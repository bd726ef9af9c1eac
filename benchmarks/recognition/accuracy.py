"""Character error with the default languages, beside faster-whisper with the same weights.

The peer is told the language, and gets each whole file. Its transcripts are kept on disk.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from benchmarks.common import letters
from benchmarks.recognition.peer import remembered
from benchmarks.recognition.speech import in_rooms, options, recordings, sample, spans
from rapidfuzz.distance import Levenshtein

from kowairo.config import Settings
from kowairo.interfaces import Transcript, load_plugin
from kowairo_plugins.whisper.recognizer import Whisper

SETS = {
    # Each has a corpus, how many clips are recognised, and how many of those the peer is given.
    "japanese": ("commonvoice-ja", None, None),
    "rooms": ("commonvoice-ja", 48, 48),
    "english": ("speechocean", None, 30),
    "words": ("japanese-words", None, 30),
}
_LEVELS = (0, 0.5, 0.7, 0.8, 0.9, 1.01)


def errors(heard: Sequence[str], truth: Sequence[str]) -> float:
    return sum(map(Levenshtein.distance, heard, truth)) / max(1, sum(map(len, truth)))


def measure(
    whisper: Whisper, corpora: Path, name: str, split: str, most: int | None, peer: str | None
) -> None:
    corpus, count, shared = SETS[name]
    table = sample(corpora / corpus, split, count)[:most]
    clips = in_rooms(recordings(table), corpora, split) if name == "rooms" else recordings(table)
    spell: Callable[[str], str] = letters
    if name == "words":  # A word alone may be written in any way that sounds right.
        spell = load_plugin("readers", "ja")().reading
    truth = [spell(row.get("reading") or row["text"]) for row in table]
    # A transcript holds on to its encoding, which is far too large to keep for every clip.
    results = [replace(whisper.transcribe(x), score=None, decoder=None) for x in spans(clips)]
    heard = [spell(result.text) if result.speech else "" for result in results]
    language = table[0]["language"]
    print(
        f"{name}: {len(table)} clips, character error {errors(heard, truth):.1%}; "
        f"{sum(result.language == language for result in results)} heard as {language}, "
        f"{sum(not (result.text and result.speech) for result in results)} emptied",
        flush=True,
    )
    if name == "words":
        twice = sum(map(_repeats, heard, truth))
        print(f"  {sum(map(str.__eq__, heard, truth))} wholly right, {twice} repeated")
    _calibration(results, heard, truth)
    if peer:
        theirs = [spell(remembered(peer, clip, language)) for clip in clips[:shared]]
        ours, said = heard[:shared], truth[:shared]
        print(
            f"  on {len(said)} of them: {errors(ours, said):.1%}, "
            f"and faster-whisper {errors(theirs, said):.1%}",
            flush=True,
        )


def _repeats(heard: str, truth: str) -> bool:
    return bool(re.fullmatch(r"(.+)\1+", heard)) and len(heard) > 1.5 * len(truth)


def _calibration(results: Sequence[Transcript], heard: Sequence[str], truth: Sequence[str]) -> None:
    levels = np.digitize([result.confidence for result in results], _LEVELS) - 1
    for level in np.unique(levels):
        chosen = np.flatnonzero(levels == level)
        wrong = errors([heard[n] for n in chosen], [truth[n] for n in chosen])
        print(f"  confidence from {_LEVELS[level]}: {len(chosen)} clips, {wrong:.1%} wrong")


if __name__ == "__main__":
    parser = options(__doc__)
    parser.add_argument("--only", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--count", type=int, help="at most this many clips of each set")
    parser.add_argument("--alone", action="store_true", help="leave out the peer")
    given = parser.parse_args()
    recognizer = Whisper(Settings(whisper_model=given.size))
    for chosen in given.only:
        measure(
            recognizer,
            given.corpora,
            chosen,
            given.split,
            given.count,
            None if given.alone else given.size,
        )
