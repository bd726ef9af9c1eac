"""Japanese commands in natural wordings and with slots, and real single words that sound alike.

python -m benchmarks.commands.natural DATA takumi tohoku-f01 words
"""

from pathlib import Path

from benchmarks.commands.listening import Ears, Tally, arguments, in_order
from benchmarks.commands.trials import lines, speech
from benchmarks.speakers.adaptation_speech import noises, styles
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from kowairo.audio.conversion import read_audio
from kowairo.language.pronunciation import pronouncer
from kowairo.training.corpora.manifest import read_manifest


def natural(data: Path, voice: str, ears: Ears, tally: Tally, every: int) -> None:
    """Each line in one of the voice's styles, in quiet and in noise."""
    rows, files = lines("natural_test"), list(styles(data, voice).values())
    phrases = {row["answer"]: None for row in rows if row["answer"] and "=" not in row["answer"]}
    intents = Path(__file__).with_name("natural_intents.yaml").read_text("utf-8")
    lists = ears.interpreter(phrases="\n".join(phrases), intents=intents)
    for condition, noise in (("quiet", []), ("10 dB", noises(data, "test"))):
        for number, row in list(enumerate(rows))[::every]:
            style, seed = files[number % len(files)], len(voice) * 10_000 + number
            heard = ears.hear(speech(style, row["text"], noise, seed))
            if not tally.judge(
                f"{condition}, {row['kind']}", heard, lists, in_order(row["answer"]) or None
            ):
                print(f"    said {row['text']} as {style.stem}")


def words(data: Path, ears: Ears, tally: Tally, every: int) -> None:
    """Each test word against a list of all words, and against only the five that sound nearest."""
    clips, sound = read_manifest(data / "corpora/japanese-words/manifest.tsv"), pronouncer("ja").of
    entries = {
        sound(clip.value("reading")): f"{clip.text},{clip.value('reading')}" for clip in clips
    }
    everything = ears.interpreter(phrases="\n".join(entries.values()))
    for clip in [clip for clip in clips if clip.value("split") == "test"][::every]:
        heard, own = ears.hear(read_audio(clip.path)), sound(clip.value("reading"))
        tally.judge("real words, listed", heard, everything, entries[own].split(",")[0])
        others = [
            key
            for key, line in entries.items()
            if key != own and not line.startswith(f"{clip.text},")
        ]
        near = process.extract(own, others, scorer=Levenshtein.distance, limit=5)
        lists = ears.interpreter(phrases="\n".join(entries[key] for key, _, _ in near))
        if not tally.judge("real words, near ones listed", heard, lists, None):
            print(f"    said {entries[own]}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("parts", nargs="+", help="voices, or words")
    options, ears, tally = parser.parse_args(), Ears(), Tally()
    for part in options.parts:
        if part == "words":
            words(options.data, ears, tally, options.every)
        else:
            natural(options.data, part, ears, tally, options.every)
    tally.show()


if __name__ == "__main__":
    main()
