"""Where the recogniser's time goes, and how long a final takes after the partials before it.

Run it on an idle machine.
"""

import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from benchmarks.recognition.joined import dialogues
from benchmarks.recognition.speech import options, recordings, sample, spans

from kowairo.config import Settings
from kowairo.interfaces import RATE, Samples
from kowairo_plugins.whisper import encoder
from kowairo_plugins.whisper.decoder import TokenTree
from kowairo_plugins.whisper.model import WhisperNetwork
from kowairo_plugins.whisper.recognizer import Whisper

_STAGES = {
    "encoder": (encoder.EncoderPass, "state"),
    "keys and values": (WhisperNetwork, "memory"),
    "decoder layers": (TokenTree, "_run"),
    "logits": (TokenTree, "_log_probabilities"),
}


def stages(whisper: Whisper, clips: list[Samples]) -> None:
    seconds: Counter[str] = Counter()
    calls: Counter[str] = Counter()

    def timed(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*given: Any) -> Any:
            began = time.process_time() - seconds.total()  # Inner stages are not counted twice.
            result = function(*given)
            seconds[name] += time.process_time() - seconds.total() - began
            calls[name] += 1
            return result

        return run

    for name, (owner, attribute) in _STAGES.items():
        setattr(owner, attribute, timed(name, getattr(owner, attribute)))
    for clip in clips:
        timed("the rest", whisper.transcribe)(clip)
    print(f"CPU for a clip of {np.mean([*map(len, clips)]) / RATE:.1f} s, with no draft")
    for name, spent in seconds.most_common():
        print(
            f"  {name:16} {1000 * spent / len(clips):6.1f} ms, {calls[name] / len(clips):.1f} calls"
        )


def finals(whisper: Whisper, name: str, clips: list[Samples]) -> None:
    delays = []
    for clip in clips:
        for heard in range(RATE, len(clip) - RATE // 5, RATE):
            whisper.glance(clip[:heard])
        began = time.perf_counter()
        whisper.transcribe(clip)
        delays.append(1000 * (time.perf_counter() - began))
    median, worst = np.percentile(delays, [50, 95])
    print(
        f"A final of {name} after a partial a second: median {median:.0f} ms, 95th {worst:.0f} ms"
    )


def main(corpora: Path, split: str, settings: Settings) -> None:
    clips = spans(recordings(sample(corpora / "commonvoice-ja", split, 70)))
    whisper = Whisper(settings)
    finals(whisper, "up to 5 s", [clip for clip in clips[30:] if len(clip) <= 5.5 * RATE])
    finals(whisper, "10 to 20 s", [samples for samples, _ in dialogues(corpora, split, 6)])
    stages(whisper, clips[:30])


if __name__ == "__main__":
    parser = options(__doc__)
    parser.add_argument("--threads", type=int, default=1)
    given = parser.parse_args()
    main(given.corpora, given.split, Settings(whisper_model=given.size, threads=given.threads))
