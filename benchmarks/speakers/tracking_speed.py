"""What knowing the speaker adds to an utterance, in time and in memory.

    python -m benchmarks.speakers.tracking_speed DATA

The encoder's pass is made first, as the embedder does in the daemon. Four people are enrolled,
and the tracker is full of visitors.
"""

import gc
import time
import tracemalloc
from dataclasses import replace

import numpy as np
from benchmarks.speakers import voice_speech

from kowairo.config import Settings
from kowairo.emotion.embedding import EmbeddingExtractor
from kowairo.emotion.results import Emotion
from kowairo.speakers.prints import VoicePrint
from kowairo.speakers.results import KnownSpeaker
from kowairo.speakers.tracking import Tracker
from kowairo.speakers.voiceprints import VoiceAnalyzer

CALM = Emotion(0.0, 0.0, "neutral", 0.9, True)


def main() -> None:
    options, settings = voice_speech.arguments(__doc__).parse_args(), Settings()
    said = [
        one.utterance for one in voice_speech.clips(options.data, "commonvoice-ja", options.split)
    ]
    voices, embedder, tracker = (
        VoiceAnalyzer(settings),
        EmbeddingExtractor(settings),
        Tracker(settings),
    )
    first, embedding = voices.measure(said[0].samples), embedder.embed(said[0].samples)
    random = np.random.default_rng(0)

    def stranger() -> VoicePrint:
        return VoicePrint.of(random.normal(size=len(first.print.vector)), 3)

    def track(sample, now: float) -> None:
        identity = tracker.identify(sample, now, now)
        tracker.confirm(identity, sample, now, now)
        tracker.baseline(identity)
        tracker.learn(identity, embedding, CALM, now)

    tracker.enrol([KnownSpeaker(name, tuple(stranger() for _ in range(4))) for name in "abcd"])
    tracemalloc.start()
    for visitor in range(1, 1001):
        for _ in range(2):
            track(replace(first, print=stranger()), visitor)
        if visitor in (100, 500, 1000):
            gc.collect()  # This empties the interpreter's free lists, which would look like growth.
            print(f"{visitor} visitors: {tracemalloc.get_traced_memory()[0] / 1e3:.0f} kB")
    tracemalloc.stop()

    milliseconds = []
    for utterance in said:
        embedder.embed(utterance.samples)
        began = time.perf_counter()
        track(voices.measure(utterance.samples, utterance.pauses), 1000)
        milliseconds.append(1000 * (time.perf_counter() - began))
    median, worst = np.percentile(milliseconds, [50, 99])
    seconds = np.mean([one.end - one.start for one in said])
    print(f"utterances of {seconds:.1f} s: median {median:.1f} ms, 99th percentile {worst:.1f} ms")


if __name__ == "__main__":
    main()
