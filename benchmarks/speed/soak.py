"""Hours of audio through a pipe: nothing may be lost, and nothing may grow.

The same Japanese clips come in every round, so that rounds can be compared. They are more than the
cache of references holds. Between them, each round has visitors who have never been heard before.
An utterance is sent when the one before has had its finals.
"""

import math
import subprocess
import time
from collections.abc import Iterator
from itertools import cycle, islice, zip_longest
from pathlib import Path

import numpy as np
import psutil
from benchmarks.common import arguments, cpu_seconds, daemon, in_turn, pss_mb, rows, spoken

from kowairo import events
from kowairo.audio.wav import pcm16
from kowairo.interfaces import RATE, Samples

SLOT_S = 12
REPEATED, VISITORS = 140, 125  # clips in a round


def slots(clips: list[Samples]) -> list[Samples]:
    """The first 4 s of each clip, in a silence that brings it to SLOT_S."""
    return [in_turn([clip[: 4 * RATE]], SLOT_S)[: SLOT_S * RATE] for clip in clips]


def rounds(corpora: Path, hours: float) -> Iterator[list[Samples]]:
    clips = spoken(rows(corpora / "commonvoice-ja"))
    repeated = slots([clip for clip in clips if len(clip) < 4 * RATE][:REPEATED])
    people = cycle({row["speaker"]: row for row in rows(corpora / "commonvoice-world")}.values())
    for _ in range(math.ceil(hours * 3600 / SLOT_S / (REPEATED + VISITORS))):
        visitors = slots(spoken(list(islice(people, VISITORS))))
        yield [
            slot for pair in zip_longest(visitors, repeated) for slot in pair if slot is not None
        ]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--hours", type=float, default=7, help="7 bring a thousand visitors")
    options = parser.parse_args()
    sent, unheard, voices = 0, 0, set()
    with daemon("--input", "-", stdin=subprocess.PIPE) as (process, subscriber):
        assert process.stdin
        tree, counts = psutil.Process(process.pid), {"speech.start": 0, "ended": 0, "dropped": 0}
        for one_round in rounds(options.corpora, options.hours):
            delays, ended, cpu = [], {}, cpu_seconds(tree)
            for slot in one_round:
                sent += 1
                before = counts["speech.start"]
                process.stdin.write(pcm16(slot))
                process.stdin.flush()
                deadline = time.monotonic() + 20
                while counts["ended"] < max(counts["speech.start"], before + 1):
                    event = subscriber.receive(10)
                    if time.monotonic() > deadline:
                        assert counts["ended"] == counts["speech.start"], "an utterance was lost"
                        unheard += 1
                        break
                    counts["speech.start"] += isinstance(event, events.SpeechStart)
                    counts["dropped"] += isinstance(event, events.UtteranceDropped)
                    counts["ended"] += isinstance(
                        event, events.EmotionFinal | events.UtteranceDropped
                    )
                    if isinstance(event, events.SpeechEnd):
                        ended[event.utterance] = event.time
                    elif isinstance(event, events.RecognitionFinal):
                        voices.add(event.voice)
                    elif isinstance(event, events.EmotionFinal):
                        delays.append(event.time - ended[event.utterance])
            descriptors = sum(p.num_fds() for p in (tree, *tree.children()))
            print(
                f"{sent * SLOT_S / 3600:4.1f} h: {sent} clips, {unheard} unheard, "
                f"{len(voices - {None})} voices, "
                f"{counts['speech.start']} utterances, {counts['dropped']} dropped, "
                f"{subscriber.missed} events missed; "
                f"{pss_mb(tree):.0f} MB (PSS), {descriptors} descriptors, median latency "
                f"{1000 * np.median(delays):.0f} ms, CPU {cpu_seconds(tree) - cpu:.1f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
