"""A recorded event stream, and `kowairo replay` of it."""

import contextlib
import json
import subprocess

from kowairo import events
from kowairo.service.transport.numbering import Numbering
from support.speech import KOWAIRO

NEW_FIELDS = (
    *("intent", "slots", "command_confidence", "addressed", "voice"),
    *("probabilities", "personal", "channel"),
)
"""The fields that release 0.3.0 did not have."""


def utterance(number=1, text="止まって", *, start=1.0, seconds=1.0, **fields):
    """The events of an utterance without its partials. `fields` are those of `utterance.final`."""
    common = {"utterance": number, "start": start, "stamp": fields.pop("stamp", 999.25 + start)}
    common |= {name: fields.pop(name, None) for name in ("file", "channel")}
    ended = {**common, "end": start + seconds}
    usual = {"language": "ja", "recognition_confidence": 0.9, "emotion_confidence": 0.8}
    usual |= {"valence": -0.5, "arousal": 0.75, "label": "angry", "normalized": True}
    final = events.UtteranceFinal(text=text, **ended, **usual | fields)
    finals = [
        events.from_dict(
            {
                **vars(final),
                "type": f"{kind}.final",
                "confidence": vars(final)[f"{kind}_confidence"],
            }
        )
        for kind in ("recognition", "emotion")
    ]
    end = events.SpeechEnd(level_db=-20.0, snr_db=30.0, **ended)
    return [events.SpeechStart(**common), end, *finals, final]


def conversation(text="止まって", **fields):
    """A status, then one utterance with its partials."""
    start, *rest = utterance(1, text, **{"phrase": "止まって", **fields})
    return [
        events.Status(state="listening", level_db=-20.0, floor_db=-60.0, latency_ms=12.0),
        start,
        events.RecognitionPartial(text=text[:2], **vars(start)),
        events.EmotionPartial(valence=-0.25, arousal=0.25, **vars(start)),
        *rest,
    ]


def numbered(stream, old=False):
    """The maps of one run, 0.1 s apart. With `old`, they are as release 0.3.0 published them."""
    number = Numbering("mic")
    kept = [e for e in stream if not (old and e.type in ("keyword", "utterance.final"))]
    maps = [{**number(event), "time": 1001 + n / 10} for n, event in enumerate(kept)]
    return [{k: v for k, v in values.items() if not (old and k in NEW_FIELDS)} for values in maps]


def save(path, maps):
    path.write_text("".join(json.dumps(values) + "\n" for values in maps))
    return path


@contextlib.contextmanager
def replaying(folder, endpoint, stream, *options, old=False):
    save(folder / "events.jsonl", numbered(stream, old))
    command = [*KOWAIRO, "replay", folder / "events.jsonl", "--endpoint", endpoint, *options]
    with subprocess.Popen(command) as process:
        try:
            yield process
        finally:
            process.terminate()
