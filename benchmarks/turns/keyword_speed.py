"""How soon a keyword is known after its end, and the share of a core that spotting takes.

The delay is the wait for the look that finds the word, plus the time that the look takes. Run it
on an idle machine.
"""

import time

import numpy as np
from benchmarks.common import arguments, hush, rows, spoken
from benchmarks.turns.spotting import STOP_WORDS, WAKE_WORDS, mixed, spotter

from kowairo.commands.keywords import KeywordSpotter
from kowairo.interfaces import RATE, Samples
from kowairo.training.turns.listening import looks, speech_s
from kowairo.training.turns.scenes import trimmed


def delay_ms(listener: KeywordSpotter, word: Samples, after: Samples) -> float:
    """Not a number, if the word is missed."""
    for end_s, window in looks(mixed(np.concatenate([word, after]), hush(9), 35, 0)):
        began = time.perf_counter()
        if listener.spot(window):
            return 1000 * (end_s + time.perf_counter() - began - 1 - len(word) / RATE)
    return np.nan


def load(listener: KeywordSpotter, clips: list[Samples]) -> float:
    """Seconds of CPU for each second of speech."""
    stream = mixed(np.concatenate(clips), hush(9), 35, 0)
    windows, began = [window for _, window in looks(stream)], time.process_time()
    for window in windows:
        listener.spot(window)
    used = time.process_time() - began
    return used / speech_s(stream)


def main() -> None:
    corpora = arguments(__doc__).parse_args().corpora
    japanese = spoken(rows(corpora / "commonvoice-ja", "test")[::14])
    english = spoken(rows(corpora / "barista")[:15])
    shouts = [row for row in rows(corpora / "emospeech") if row["text"] in STOP_WORDS]
    print(
        "| Keywords | Delay, alone | Delay, starting a sentence | Core, Japanese | Core, English |"
    )
    print("|---|---|---|---|---|")
    for keywords, table in ((STOP_WORDS, shouts), (WAKE_WORDS, rows(corpora / "wake-words"))):
        listener, words = spotter(*keywords), [trimmed(clip) for clip in spoken(table[::4])]
        delays = (
            np.nanmedian([delay_ms(listener, word, after) for word in words])
            for after in (hush(0), trimmed(english[0])[:RATE])
        )
        cells = [f"{delay:.0f} ms" for delay in delays]
        cells += [f"{load(listener, clips):.0%}" for clips in (japanese, english)]
        print(f"| {', '.join(keywords)} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
