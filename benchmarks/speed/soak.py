"""Hours of audio through a pipe: nothing may be lost, and nothing may grow.

The same round of clips comes again and again, so that rounds can be compared. It is longer than
the cache of references. An utterance is sent when the one before has had its finals.
"""

import subprocess
import time

import numpy as np
import psutil
from benchmarks.common import arguments, cpu_seconds, daemon, in_turn, pss_mb, rows, spoken

from kowairo import events
from kowairo.audio.wav import pcm16
from kowairo.interfaces import RATE

SLOT_S = 14
ROUND = 206  # clips


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--hours", type=float, default=8)
    options = parser.parse_args()
    clips = spoken(rows(options.corpora / "commonvoice-ja"))
    clips = [clip for clip in clips if len(clip) < 4 * RATE][:ROUND]
    slots = [in_turn([clip], SLOT_S - 1 - len(clip) / RATE)[: SLOT_S * RATE] for clip in clips]
    rounds = int(np.ceil(options.hours * 3600 / SLOT_S / len(slots)))
    with daemon("--input", "-", stdin=subprocess.PIPE) as (process, subscriber):
        assert process.stdin
        tree, counts = psutil.Process(process.pid), {"speech.start": 0, "ended": 0, "dropped": 0}
        for number in range(1, rounds + 1):
            delays, ended, cpu = [], {}, cpu_seconds(tree)
            for slot in slots:
                before = counts["speech.start"]
                process.stdin.write(pcm16(slot))
                process.stdin.flush()
                deadline = time.monotonic() + 60
                while counts["ended"] < max(counts["speech.start"], before + 1):
                    event = subscriber.receive(10)
                    assert time.monotonic() < deadline, "an utterance was lost"
                    counts["speech.start"] += isinstance(event, events.SpeechStart)
                    counts["dropped"] += isinstance(event, events.UtteranceDropped)
                    counts["ended"] += isinstance(
                        event, events.EmotionFinal | events.UtteranceDropped
                    )
                    if isinstance(event, events.SpeechEnd):
                        ended[event.utterance] = event.time
                    elif isinstance(event, events.EmotionFinal):
                        delays.append(event.time - ended[event.utterance])
            descriptors = sum(p.num_fds() for p in (tree, *tree.children()))
            print(
                f"{number * len(slots) * SLOT_S / 3600:4.1f} h: "
                f"{counts['speech.start']} utterances, {counts['dropped']} dropped, "
                f"{subscriber.missed} events missed; "
                f"{pss_mb(tree):.0f} MB (PSS), {descriptors} descriptors, median latency "
                f"{1000 * np.median(delays):.0f} ms, CPU {cpu_seconds(tree) - cpu:.1f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
