"""What the voice detector and the gate hear, and what they wrongly take for speech.

No recogniser runs, so a false start here need not become a false final.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np
import soxr
from benchmarks.common import arguments, hush, in_turn, rows, spoken

from kowairo.audio.conversion import read_audio
from kowairo.audio.utterances import Cutter, Utterance
from kowairo.config import Settings
from kowairo.interfaces import RATE, Samples, load_plugin
from kowairo.training.corpora.rooms import in_room

WORDS = 15  # in each noise
WORD_EVERY_S = 12
WORD_SNR_DB = 4
NOISE_DB = -34
SPEED_UP = 1.5  # turns a woman's shout into a small child's
MONOLOGUE_S = 120


def heard(samples: Samples, settings: Settings | None = None) -> list[Utterance]:
    cutter = Cutter(load_plugin("detectors", "silero")(), settings or Settings())
    cuts = cutter.push(samples.astype(np.float32)) + cutter.finish()
    return [cut for cut in cuts if isinstance(cut, Utterance) and not cut.rejection]


def in_quiet(samples: Samples) -> Samples:
    return in_turn([samples], gap=1)


def words_in_noise(corpora: Path) -> None:
    words = iter(spoken(rows(corpora / "speech-commands", "test")[:100], NOISE_DB + WORD_SNR_DB))
    files = [f for f in sorted((corpora / "noise").iterdir()) if not f.name.startswith("rir")]
    found = false = seconds = 0
    for noise in map(read_audio, files):
        noise = noise / noise.std() * 10 ** (NOISE_DB / 20)
        false, seconds = false + len(heard(noise)), seconds + len(noise) // RATE
        samples = np.resize(noise, (WORDS + 1) * WORD_EVERY_S * RATE)
        times = WORD_EVERY_S * np.arange(1, WORDS + 1)
        for time, word in zip(times, words, strict=False):
            samples[time * RATE :][: len(word)] += word
        starts = np.array([utterance.start for utterance in heard(samples)])
        found += sum(np.any((starts > time) & (starts < time + 1.2)) for time in times)
    print(f"words in steady noise: {found} of {WORDS * len(files)} heard")
    print(f"the noises alone: {false} false starts in {seconds} s")


def high_voices(corpora: Path) -> None:
    shouts = [
        read_audio(row["path"])
        for row in rows(corpora / "crema-d")
        if row["sex"] == "F" and row["level"] == "HI" and row["emotion"] in ("fear", "angry")
    ]
    found = sum(bool(heard(in_quiet(soxr.resample(s, RATE * SPEED_UP, RATE)))) for s in shouts)
    print(f"shouts played {SPEED_UP} times as fast: {found} of {len(shouts)} heard")


def other_sounds(corpora: Path) -> None:
    sounds = rows(corpora / "esc-10", "test")
    starts = sum(len(heard(in_quiet(read_audio(row["path"])))) for row in sounds)
    print(f"sounds that are not speech: {starts} false starts in {len(sounds)} clips")


def lone_talkers(corpora: Path) -> None:
    """One faint voice in an echoing room, for two minutes."""
    table, speakers = rows(corpora / "commonvoice-ja", "test"), defaultdict(list)
    for row, clip in zip(table, spoken(table, -40), strict=True):
        speakers[row["speaker"]].append(clip)
    for lead_s, gap_s in ((3, 0.0), (0, 0.5), (0, 0.0)):
        seconds = np.zeros(2)
        for clips in speakers.values():
            dry = np.resize(in_turn(clips, gap_s, lead=0), MONOLOGUE_S * RATE)
            wet = in_room(dry, corpora / "noise" / "rir_clap.wav", direct_db=0)
            samples = np.pad(wet, (lead_s * RATE, 0)) + hush(lead_s + MONOLOGUE_S)
            for index, gate in enumerate((True, False)):
                seconds[index] += sum(u.end - u.start for u in heard(samples, Settings(gate=gate)))
        print(
            f"{len(speakers)} lone talkers, after {lead_s} s of quiet, with {gap_s} s added "
            f"between sentences: the gate keeps {seconds[0] / seconds[1]:.0%} of their speech"
        )


if __name__ == "__main__":
    folder = arguments(__doc__).parse_args().corpora
    for measure in (words_in_noise, high_voices, other_sounds, lone_talkers):
        measure(folder)
