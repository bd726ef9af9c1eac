"""How many sayings of a keyword give an event, and how many give one too many."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from benchmarks.common import arguments, hush, rows
from benchmarks.turns.spotting import STOP_WORDS, WAKE_WORDS, kitchen, mixed, spotter

from kowairo.audio.conversion import read_audio
from kowairo.interfaces import Samples, load_plugin
from kowairo.training.turns.listening import keywords_in
from kowairo.training.turns.scenes import in_its_room, trimmed

Sayings = list[tuple[Samples, str, int]]
"""Recordings, each with its keyword and how often that is said."""

_SENTENCE = "そっちには階段があるから危ないよ"
_ROBOT = "本日はご来館いただきありがとうございます会議室は三階にございますのでご案内いたします"
_SAME = {"ストップ": "stop"}  # The list has both, and either is right for this sound.


def _synthetic(corpora: Path, pattern: str, times: int, every: int = 1) -> Sayings:
    """止まって and ストップ inside `pattern`, in each style of each HTS voice."""
    sayings = []
    for file in sorted((corpora / "hts-voices").glob("*/*.htsvoice"))[::every]:
        voice = load_plugin("synthesizers", "openjtalk")("ja", str(file))
        for word in STOP_WORDS[:2]:
            speech = voice.synthesize(pattern.format(word))
            if times > 1:  # Open JTalk slurs a repeated word beyond recognition.
                speech = np.tile(np.pad(trimmed(speech, quiet_db=45), 600), times)
            sayings.append((mixed(speech, hush(9), 40, 0), word, times))
    return sayings


def cases(corpora: Path) -> Iterator[tuple[str, tuple[str, ...], Sayings]]:
    """The name of each case, its list of keywords, and its recordings."""
    wake = [(read_audio(row["path"]), row["text"]) for row in rows(corpora / "wake-words")]
    noisy = [(mixed(x, kitchen(corpora), 10, n), word, 1) for n, (x, word) in enumerate(wake)]
    yield "Wake words, kitchen noise at 10 dB", WAKE_WORDS, noisy
    shouts = [
        (read_audio(row["path"]), row["text"])
        for row in rows(corpora / "emospeech")
        if row["text"] in STOP_WORDS and row["emotion"] in ("angry", "fear")
    ]
    yield "Angry and fearful stop and help", STOP_WORDS, [(in_its_room(x), w, 1) for x, w in shouts]
    yield "Synthetic, alone", STOP_WORDS, _synthetic(corpora, "{}！", 1)
    yield "Synthetic, starting a sentence", STOP_WORDS, _synthetic(corpora, "{}" + _SENTENCE, 1)
    yield "Synthetic, five times", STOP_WORDS, _synthetic(corpora, "{}！", 5, every=2)
    words = [row for row in rows(corpora / "japanese-words", "test") if len(row["reading"]) >= 4]
    listed = tuple(f"{row['text']}\t{row['reading']}" for row in words[:60])
    said = [(mixed(read_audio(row["path"]), hush(9), 40, 0), row["text"], 1) for row in words[:60]]
    yield "Real Japanese words", listed, said
    robot = trimmed(load_plugin("synthesizers", "openjtalk")("ja").synthesize(_ROBOT))
    calls = [(samples, word) for samples, word, _ in _synthetic(corpora, "{}！", 1)]
    for name, keywords, some in (
        ("Synthetic stop words", STOP_WORDS, calls),
        ("Wake words", WAKE_WORDS, wake[::5]),
        ("Stop and help", STOP_WORDS, shouts[::2]),
    ):
        over = [(mixed(trimmed(x), robot, 0, n), word, 1) for n, (x, word) in enumerate(some)]
        yield f"{name}, the robot's voice at 0 dB", keywords, over


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--case", default="", help="only the cases whose name has this text")
    options = parser.parse_args()
    print("| Speech | Sayings reported | Further events |\n|---|---|---|")
    for name, keywords, sayings in cases(options.corpora):
        if options.case not in name:
            continue
        listener, counts = spotter(*keywords), []
        for samples, word, times in sayings:
            events = [_SAME.get(e.text, e.text) for _, e in keywords_in(samples, listener)]
            right = min(times, events.count(_SAME.get(word, word)))
            counts.append((right, times, len(events) - right))
        right, said, further = np.sum(counts, 0)
        print(f"| {name} | {right / said:.1%} ({right}/{said}) | {further} |", flush=True)


if __name__ == "__main__":
    main()
