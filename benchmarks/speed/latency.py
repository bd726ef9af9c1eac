"""From the last sample of speech to both finals at a subscriber, with real-time input."""

import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from benchmarks.common import arguments, daemon, in_turn, rows, spoken

from kowairo import events
from kowairo.audio.wav import write_wav
from kowairo.interfaces import RATE, Samples
from kowairo.processes import cores

PLAIN = [sys.executable, str(Path(__file__).with_name("plain.py")), "--threads", str(cores())]


def scenes(corpora: Path) -> dict[str, Samples]:
    """No clip is used twice. Long utterances are clips run together; short ones, beginnings."""
    clips = spoken(rows(corpora / "commonvoice-ja", "test"))
    clips = [clips[n] for n in np.random.default_rng(0).permutation(len(clips))]
    fitting = [clip for clip in clips if len(clip) <= 5.48 * RATE]
    words = [clip[: int((0.82 + n / 5) * RATE)] for n, clip in enumerate(fitting[:6])]
    rest = np.concatenate([clip[4000:-1600] for clip in clips if len(clip) > 5.48 * RATE])
    long = np.split(rest, np.cumsum([15, 15, 15, 15, 19]) * RATE)[:5]
    return {"up to 5 s": in_turn(words + fitting[6:36], 1.8), "15 to 20 s": in_turn(long, 5)}


def measure(name: str, file: Path, *options: str, command: list[str] | None = None) -> None:
    ends: dict[int, float] = {}
    delays, shed = [], 0
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with daemon("--input", str(file), *options, command=command) as (process, subscriber):
        for event in subscriber:
            now = time.time()
            if isinstance(event, events.SpeechEnd):
                ends[event.utterance] = now
            elif isinstance(event, events.EmotionFinal) and event.end:
                length = event.end - event.start
                delays.append((length, now - ends[event.utterance], now - event.stamp - length))
                shed += not event.normalized
            elif isinstance(event, events.UtteranceDropped):
                shed += 1
            elif isinstance(event, events.Status) and event.state == "stopping":
                break
        process.wait()
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    table = np.array(delays)
    # A pause may split a long utterance; only those that stay long count as such.
    table = table[table[:, 0] > 12] if table[:, 0].max() > 12 else table
    after_end, after_speech = (1000 * np.percentile(table[:, n], [50, 95]) for n in (1, 2))
    print(
        f"  {name:24} {len(table):3} utterances, {shed} shed; median/95th ms after speech.end "
        f"{after_end[0]:.0f}/{after_end[1]:.0f}, after the last sample "
        f"{after_speech[0]:.0f}/{after_speech[1]:.0f}; CPU {cpu:.1f} s",
        flush=True,
    )


def main(corpora: Path, peer: bool = True, only: str = "") -> None:
    with tempfile.TemporaryDirectory() as folder:
        for title, samples in scenes(corpora).items():
            if only not in title:
                continue
            write_wav(file := Path(folder, "scene.wav"), samples)
            print(f"Latency, utterances of {title} ({len(samples) / RATE:.0f} s of audio)")
            measure("kowairo run", file)
            if peer:
                measure("plain chain", file, command=PLAIN)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--alone", action="store_true", help="leave out the plain chain")
    parser.add_argument("--only", default="", help="the scene whose title holds this")
    options = parser.parse_args()
    main(options.corpora, not options.alone, options.only)
