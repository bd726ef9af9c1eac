"""CPU time and character error of `analyze --whole` and the plain chain, start-up included."""

import json
import sys
from pathlib import Path

from benchmarks.common import KOWAIRO, arguments, letters, rows, timed
from rapidfuzz.distance import Levenshtein


def main(corpora: Path) -> None:
    truth = {row["path"]: letters(row["text"]) for row in rows(corpora / "commonvoice-ja", "test")}
    print(f"Throughput on the {len(truth)} test clips of Common Voice")
    chains = {
        "kowairo analyze": [*KOWAIRO, "analyze", "--whole", "--json"],
        "plain chain": [sys.executable, str(Path(__file__).with_name("plain.py"))],
    }
    for name, command in chains.items():
        run = timed([*command, *truth])
        events = [json.loads(line) for line in run.output.splitlines() if line.startswith("{")]
        heard = {e["file"]: letters(e["text"]) for e in events if e["type"] == "recognition.final"}
        errors = sum(Levenshtein.distance(heard.get(file, ""), truth[file]) for file in truth)
        print(
            f"  {name:16} CPU {run.cpu:.1f} s, wall {run.wall:.1f} s, {len(heard)} finals, "
            f"character error {errors / sum(map(len, truth.values())):.1%}",
            flush=True,
        )


if __name__ == "__main__":
    main(arguments(__doc__).parse_args().corpora)
