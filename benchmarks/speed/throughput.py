"""The CPU time of `analyze --whole` and of the plain chain on Whisper small, start-up included.

The plain chain would take ten minutes over all the clips. So by default it is given every
seventh, and its time for those, less its start-up, is scaled up.
"""

import sys
from pathlib import Path

from benchmarks.common import KOWAIRO, arguments, rows, timed

PLAIN = [sys.executable, "-m", "benchmarks.speed.plain", "--size", "small"]


def main(corpora: Path, every: int = 7) -> None:
    files = [row["path"] for row in rows(corpora / "commonvoice-ja", "test")]
    print(f"Throughput on the {len(files)} test clips of Common Voice")
    ours = timed([*KOWAIRO, "analyze", "--whole", "--json", *files])
    finals = ours.output.count('"recognition.final"')
    print(f"  kowairo analyze  CPU {ours.cpu:.1f} s, wall {ours.wall:.1f} s, {finals} finals")
    timed([*PLAIN, files[0]])  # This converts the weights and compiles librosa's kernels.
    one, some = timed([*PLAIN, files[0]]).cpu, timed([*PLAIN, *files[::every]]).cpu
    plain = one + (some - one) * (len(files) - 1) / (len(files[::every]) - 1)
    print(
        f"  plain chain      CPU {plain:.1f} s, from {some:.1f} s for {len(files[::every])} clips"
    )
    print(f"  The plain chain takes {plain / ours.cpu:.1f} times the CPU.")


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--every", type=int, default=7, help="1 gives the plain chain every clip")
    options = parser.parse_args()
    main(options.corpora, options.every)
