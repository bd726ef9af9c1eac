"""How often a pause inside a sentence ends the turn, and how long a finished sentence waits.

Each pause of 224 ms or more is stretched to 0.8 s with the room's own sound. It ends the turn
unless the verdict on it is "unfinished". Verdicts depend on no clock, so any machine will do.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.common import arguments, rows
from benchmarks.turns.smart_turn import SmartTurn

from kowairo.audio.conversion import read_audio
from kowairo.config import Settings
from kowairo.interfaces import Transcript, load_plugin
from kowairo.language.turns import Turn, judge_turn
from kowairo.training.turns.pauses import silences, words_follow


@dataclass(frozen=True)
class Trial:
    final: bool
    heard: Transcript
    peer: float

    def verdict(self, voice: bool = True, command: bool = False) -> Turn:
        finished = self.heard.finished if voice else None
        return judge_turn(self.heard.text, self.heard.language, voice=finished, command=command)


JUDGES: dict[str, Callable[[Trial], Turn]] = {
    "Fixed wait": lambda trial: Turn.DOUBTFUL,
    "Smart Turn v3.2": lambda trial: Turn.FINISHED if trial.peer > 0.5 else Turn.UNFINISHED,
    "Kowairo, words alone": lambda trial: trial.verdict(voice=False),
    "Kowairo": Trial.verdict,
}


def test_sets(corpora: Path) -> Iterator[tuple[str, list[dict[str, str]]]]:
    """Speech that had no say in the rules, the head or the thresholds."""
    world = rows(corpora / "commonvoice-world", "test")
    replies = [row for row in rows(corpora / "emospeech") if row["text"] in ("yes", "no", "go")]
    yield "Japanese, read", rows(corpora / "commonvoice-ja", "test")
    yield "English, learners", rows(corpora / "speechocean", "test")
    yield (
        "English, orders",
        rows(corpora / "barista") + [r for r in world if r["language"] == "en"],
    )
    yield "Japanese, single words", rows(corpora / "japanese-words", "test")[:40]
    yield "English, emotional replies", replies[::4]


def share(verdicts: Sequence[Turn], *kinds: Turn) -> str:
    count = sum(verdict in kinds for verdict in verdicts)
    return f"{count / len(verdicts):.0%} ({count}/{len(verdicts)})" if verdicts else ""


def main() -> None:
    corpora = arguments(__doc__).parse_args().corpora
    settings = Settings(language="ja,en", whisper_model="small")
    recognizer, peer = load_plugin("recognizers", "whisper")(settings), SmartTurn()
    print(
        "| Speech | Judge | Pauses that end the turn | Ends closed early | Ends that wait longer |"
    )
    print("|---|---|---|---|---|")
    pauses: list[Trial] = []
    for name, table in test_sets(corpora):
        trials = []
        for row in table:
            found = silences(read_audio(row["path"]), row.get("text", ""))
            heard = [
                Trial(s.final, recognizer.transcribe(s.samples), peer.finished(s.samples))
                for s in found
            ]
            trials += [
                t for t in heard if t.final or words_follow(t.heard.text, heard[-1].heard.text)
            ]
        pauses += [trial for trial in trials if not trial.final]
        for title, judge in JUDGES.items():
            inside, ends = ([judge(t) for t in trials if t.final == end] for end in (False, True))
            cut = share(inside, Turn.FINISHED, Turn.DOUBTFUL)
            early, late = share(ends, Turn.FINISHED), share(ends, Turn.UNFINISHED)
            print(f"| {name} | {title} | {cut} | {early} | {late} |", flush=True)
    early = share([trial.verdict(command=True) for trial in pauses], Turn.FINISHED)
    print(f"\nIf the words before each pause were a listed command, {early} would close early.")


if __name__ == "__main__":
    main()
