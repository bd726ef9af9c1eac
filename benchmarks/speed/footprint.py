"""The daemon's start-up, memory, idle CPU and recovery, and `analyze` on long files."""

import contextlib
import signal
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from benchmarks.common import (
    KOWAIRO,
    arguments,
    cpu_seconds,
    daemon,
    hush,
    in_turn,
    pss_mb,
    rows,
    spoken,
    timed,
)

from kowairo import events
from kowairo.audio.wav import write_wav
from kowairo.interfaces import RATE


def resident(file: Path, *options: str) -> None:
    """A quiet room for 20 s, then speech."""
    began, ready, idle, peak = time.monotonic(), 0.0, [], 0.0
    with daemon("--input", str(file), *options) as (process, subscriber):
        tree = psutil.Process(process.pid)
        for event in subscriber:
            if not isinstance(event, events.Status) or event.state == "starting":
                continue
            if event.state == "stopping":
                break
            ready = ready or time.monotonic() - began
            if event.counters["utterances"]:
                with contextlib.suppress(psutil.Error):
                    peak = max(peak, pss_mb(tree))
            else:
                idle.append((time.monotonic(), cpu_seconds(tree)))
    wall, used = np.subtract(idle[-1], idle[2])
    print(
        f"  ready in {ready:.1f} s, idle {used / wall:.1%} of a core, at most {peak:.0f} MB (PSS)"
    )


def recovery(file: Path) -> None:
    """Each worker is killed or frozen just as someone begins to speak."""
    with daemon("--input", str(file)) as (process, subscriber):
        for number in (signal.SIGKILL, signal.SIGKILL, signal.SIGSTOP, signal.SIGSTOP):
            next(event for event in subscriber if isinstance(event, events.SpeechStart))
            oldest = min(psutil.Process(process.pid).children(), key=lambda child: child.pid)
            oldest.send_signal(number)
            began = time.monotonic()
            for state in ("recovering", "listening"):
                next(event for event in subscriber if getattr(event, "state", "") == state)
            print(f"  {number.name} to a worker: back in {time.monotonic() - began:.1f} s")
        began = time.monotonic()
        process.terminate()
        process.wait()
        print(f"  SIGTERM: gone in {time.monotonic() - began:.2f} s")


def main(corpora: Path, scale: bool = True) -> None:
    clips = spoken(rows(corpora / "commonvoice-ja", "test"))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scene.wav")
        long = np.concatenate([clip[4000:-1600] for clip in clips[:8]])[: 19 * RATE]
        write_wav(file, np.concatenate([hush(20), in_turn([*clips[8:11], long], 2)]))
        print("kowairo run")
        resident(file)
        write_wav(file, in_turn(clips[:12], 1))
        recovery(file)
        if not scale:
            return
        print("kowairo analyze")
        talk = in_turn(clips, 6)[: 6 * 60 * RATE]  # the same utterances, or the peaks differ
        for minutes in (6, 60):
            write_wav(file, np.resize(talk, minutes * 60 * RATE))
            run = timed([*KOWAIRO, "analyze", str(file)])
            print(
                f"  {minutes:2} minutes, {run.output.count('emotion.final')} utterances: "
                f"wall {run.wall:.1f} s, CPU {run.cpu:.1f} s, at most {run.pss_mb:.0f} MB (PSS)"
            )


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the long files")
    options = parser.parse_args()
    main(options.corpora, not options.quick)
