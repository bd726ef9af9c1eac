"""How well voices are followed through spliced recordings on one channel.

    python -m benchmarks.speakers.conversations DATA [--recordings 40]

A recording has eight clips with gaps of 0.2 to 1 s, all at one level. In a conversation the
speaker changes at three gaps in four. Nobody is enrolled, and the end-of-speech wait is fixed.
"""

import random
from collections import Counter, deque
from collections.abc import Iterator
from itertools import permutations

import numpy as np
from benchmarks.common import hush
from benchmarks.speakers import voice_speech
from benchmarks.speakers.voice_speech import CORPORA, Said

from kowairo.audio.segmenter import Verdict, VerdictWanted
from kowairo.audio.utterances import Cutter, Paused, Utterance
from kowairo.config import Settings, load_settings
from kowairo.interfaces import RATE, Samples, load_plugin
from kowairo.speakers.tracking import Tracker
from kowairo.speakers.voiceprints import VoiceAnalyzer

Turn = tuple[str, float, float]
"""A speaker or a voice, with its start and end in seconds."""

CLIPS = 8


def spliced(said: list[Said], people: int, seed: int) -> tuple[Samples, list[Turn]]:
    chance = random.Random(seed)
    counts = Counter(one.speaker for one in said)
    names = chance.sample([name for name, count in counts.items() if count >= CLIPS], people)
    left = {name: chance.sample([s for s in said if s.speaker == name], CLIPS) for name in names}
    pieces, turns, now, who = [np.zeros(RATE, np.float32)], [], 1.0, 0
    for _ in range(CLIPS):
        speech, gap = left[names[who]].pop().speech, round(chance.uniform(0.2, 1) * RATE)
        turns.append((names[who], now, now + len(speech) / RATE))
        pieces.append(np.pad(speech, (0, gap)))
        now += len(pieces[-1]) / RATE
        who = (who + (chance.random() < 0.75)) % people
    samples = np.concatenate(pieces)
    return samples + hush(len(samples) / RATE), turns


def utterances(samples: Samples, voices: VoiceAnalyzer) -> Iterator[Utterance]:
    """A recording as the daemon cuts it, with the splits where the speaker changes."""
    cutter = Cutter(load_plugin("detectors", "silero")(), Settings(), patient=True, lookahead=True)
    cutter.ask(at_ends=False, about_speakers=True)
    for step in (lambda: cutter.push(samples), cutter.finish):
        cuts = deque(step())
        while cuts:
            match cut := cuts.popleft():
                case Paused():
                    paused = cut
                case VerdictWanted():
                    voice = voices.measure(paused.utterance.samples, paused.utterance.pauses)
                    verdict = Verdict(split=voice.change, doubtful=voice.doubtful_change)
                    cuts += cutter.decide(paused.span, verdict)
                case Utterance(rejection=None):
                    yield cut


def followed(samples: Samples, voices: VoiceAnalyzer) -> list[Turn]:
    tracker, turns = Tracker(Settings()), []
    for one in utterances(samples, voices):
        sample = voices.measure(one.samples, one.pauses)
        identity = tracker.identify(sample, one.start, one.end)
        tracker.confirm(identity, sample, one.start, one.end)
        turns.append((identity.voice, one.start, one.end))
    return turns


def right_seconds(truth: list[Turn], found: list[Turn]) -> float:
    """The speech that has the right voice, when each speaker is given one voice of their own."""
    overlap = Counter()
    for speaker, start, end in truth:
        for voice, first, last in found:
            overlap[speaker, voice] += max(0, min(end, last) - max(start, first))
    speakers, voices = ({turn[0] for turn in turns} for turns in (truth, found))
    choices = permutations([*voices, *speakers], len(speakers))
    return max(sum(overlap[pair] for pair in zip(speakers, one, strict=True)) for one in choices)


def measure(said: list[Said], voices: VoiceAnalyzer, count: int) -> str:
    right = total = split = 0
    for seed in range(count):
        samples, truth = spliced(said, 2, seed)
        right += right_seconds(truth, followed(samples, voices))
        total += sum(end - start for _, start, end in truth)
        alone = followed(spliced(said, 1, seed)[0], voices)
        split += len({voice for voice, _, _ in alone}) > 1
    return f"right voice {right / total:.1%}, lone speakers split {split} of {count}"


def main() -> None:
    parser = voice_speech.arguments(__doc__)
    parser.add_argument("--recordings", type=int, default=40)
    options, voices = parser.parse_args(), VoiceAnalyzer(load_settings())
    for title, corpus in CORPORA.items():
        said = voice_speech.clips(options.data, corpus, options.split)
        calm = voice_speech.calm(said)
        print(f"{title}, calm: {measure(calm, voices, options.recordings)}", flush=True)
        if len(calm) < len(said):
            print(f"{title}, any emotion: {measure(said, voices, options.recordings // 2)}")


if __name__ == "__main__":
    main()
