"""From the last sample of speech to both finals at a subscriber, with real-time input."""

import os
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

PLAIN = [sys.executable, "-m", "benchmarks.speed.plain", "--threads", str(cores())]
SENTENCES = 30
FIXED_WAIT_S = 0.56
"""Results that come later than this after the speech have waited longer than a fixed 500 ms."""


def scenes(corpora: Path, split: str) -> tuple[Samples, Samples]:
    """Whole sentences of up to 5 s, and 15 to 19 s of other clips run together."""
    table = rows(corpora / "commonvoice-ja", split)
    # Some recordings are of a clause only, after which waiting is right.
    clips = spoken([row for row in table if not row["text"].endswith("、")])
    clips = [clips[n] for n in np.random.default_rng(0).permutation(len(clips))]
    short = [clip for clip in clips if len(clip) <= 5.48 * RATE][:SENTENCES]
    rest = np.concatenate([clip[4000:-1600] for clip in clips if len(clip) > 5.48 * RATE])
    return in_turn(short, 1.4), in_turn(np.split(rest, np.cumsum([15, 17, 19]) * RATE)[:3], 3)


def measure(name: str, file: Path, *options: str, command: list[str] | None = None) -> None:
    delays, shed = [], 0
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with daemon("--input", str(file), *options, command=command) as (process, subscriber):
        for event in subscriber:
            if isinstance(event, events.EmotionFinal) and event.end:
                length = event.end - event.start
                delays.append((length, time.time() - event.stamp - length))
                shed += not event.normalized
            elif isinstance(event, events.UtteranceDropped):
                shed += 1
            elif isinstance(event, events.Status) and event.state == "stopping":
                break
        process.wait()
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    lengths, seconds = np.array(delays).T
    # A pause may split a long utterance; only those that stay long count as such.
    seconds = seconds[lengths > 12] if lengths.max() > 12 else seconds
    median, slow = 1000 * np.percentile(seconds, [50, 95])
    print(
        f"  {name:26} {len(seconds):3} utterances, {shed} shed; after the last sample, median "
        f"{median:.0f} ms, 95th percentile {slow:.0f} ms, {np.mean(seconds > FIXED_WAIT_S):.0%} "
        f"later than the fixed wait; CPU {cpu:.1f} s",
        flush=True,
    )


def main(corpora: Path, only: str = "", split: str = "test") -> None:
    """With a wait of 200 ms the analysis is all that is waited for, so those rows time it."""
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short.wav"), Path(folder, "long.wav")
        for file, samples in zip((short, long), scenes(corpora, split), strict=True):
            write_wav(file, samples)
        print("Latency")
        if only in "default":
            measure("short, default", short)
        if only in "analysis":
            measure("short, 200 ms wait", short, "--silence-ms", "200")
        if only in "plain":
            measure("short, plain chain on base", short, command=PLAIN)
        if only in "long":
            os.environ["KOWAIRO_TRACKING"] = "false"  # The clips are of several speakers.
            measure("long, 500 ms wait", long, "--silence-ms", "500")
            del os.environ["KOWAIRO_TRACKING"]


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--only", default="", choices=["", "default", "analysis", "plain", "long"])
    parser.add_argument("--split", default="test", help="use dev while tuning")
    options = parser.parse_args()
    main(options.corpora, options.only, options.split)
