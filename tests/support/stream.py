"""A recorded event stream, and `kowairo replay` of it."""

import contextlib
import json
import subprocess

from kowairo import events
from kowairo.service.transport.numbering import Numbering
from support.speech import KOWAIRO


def conversation(text="止まって"):
    common = {"utterance": 1, "start": 1.0, "stamp": 1000.25}
    ended = {**common, "end": 2.0}
    return [
        events.Status(state="listening", level_db=-20.0, floor_db=-60.0, latency_ms=12.0),
        events.SpeechStart(**common),
        events.RecognitionPartial(text=text[:2], **common),
        events.EmotionPartial(valence=-0.25, arousal=0.25, **common),
        events.SpeechEnd(level_db=-20.0, snr_db=30.0, **ended),
        events.RecognitionFinal(
            text=text, language="ja", confidence=0.9, phrase="止まって", **ended
        ),
        events.EmotionFinal(
            valence=-0.5, arousal=0.75, label="angry", confidence=0.8, normalized=True, **ended
        ),
    ]


@contextlib.contextmanager
def replaying(folder, endpoint, stream, *options):
    """The events come 0.1 s apart."""
    number = Numbering("mic")
    lines = [json.dumps({**number(event), "time": 1001 + n / 10}) for n, event in enumerate(stream)]
    (folder / "events.jsonl").write_text("\n".join(lines) + '\n{"type": "cut o')
    command = [*KOWAIRO, "replay", folder / "events.jsonl", "--endpoint", endpoint, *options]
    with subprocess.Popen(command) as process:
        try:
            yield process
        finally:
            process.terminate()
