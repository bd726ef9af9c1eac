"""False keywords in real speech that lacks them, with stop words and wake words all listed.

Only the time that the gate takes for speech is counted. An hour of it takes about ten minutes.
"""

from collections import Counter
from pathlib import Path

import numpy as np
from benchmarks.common import arguments, letters, rows
from benchmarks.turns.spotting import STOP_WORDS, WAKE_WORDS, spotter

from kowairo.audio.conversion import read_audio
from kowairo.training.turns.clips import training_clips
from kowairo.training.turns.listening import keywords_in, speech_s
from kowairo.training.turns.scenes import in_its_room

KEYWORDS = (*STOP_WORDS, *WAKE_WORDS)
_ACTED = 1400  # With so many clips of CREMA-D, the English speech makes up nearly an hour.


def speech(corpora: Path, language: str) -> list[dict[str, str]]:
    """Recordings that nothing was fitted or chosen on, in a fixed random order."""
    if language == "ja":
        table = rows(corpora / "commonvoice-ja", "test") + rows(corpora / "japanese-words", "test")
    else:
        world = [r for r in rows(corpora / "commonvoice-world", "test") if r["language"] == "en"]
        table = world + rows(corpora / "barista") + rows(corpora / "speechocean", "test")
        table += rows(corpora / "speech-commands", "test")
        # Training takes its clips from the front of this order.
        acted = training_clips(corpora, "crema-d", "en")[-_ACTED:]
        table += [{"path": str(clip.path), "text": clip.text} for clip in acted]
    lacking = [
        row
        for row in table
        if not any(letters(word) in letters(row.get("text", "")) for word in KEYWORDS)
    ]
    return [lacking[n] for n in np.random.default_rng(0).permutation(len(lacking))]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--minutes", type=float, default=60, help="the most speech a language")
    parser.add_argument("--language", nargs="+", default=["ja", "en"])
    options, listener = parser.parse_args(), spotter(*KEYWORDS)
    for language in options.language:
        minutes, false = 0.0, Counter[str]()
        for row in speech(options.corpora, language):
            samples = in_its_room(read_audio(row["path"]))
            minutes += speech_s(samples) / 60
            for _, word in keywords_in(samples, listener):
                false[word.text] += 1
                source = f"{Path(row['path']).name}: {row.get('text', '')}"
                print(f"{word.text} at {word.confidence:.2f} in {source}", flush=True)
            if minutes >= options.minutes:
                break
        print(f"{language}: {false.total()} false in {minutes:.1f} minutes of speech", flush=True)


if __name__ == "__main__":
    main()
